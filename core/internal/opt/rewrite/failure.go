package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// A rule may evaluate what can fail only on rows where the query as written might: where PostgreSQL's
// own planner would put it. The algebra knows which operations can fail. These add what needs keys.

// mayFail reports whether running the tree on other rows than the query asks for could raise an error.
func (r *rewriter) mayFail(n *algebra.Node) bool {
	return n.Has(algebra.MayFail) || r.operatorMayFail(n)
}

// operatorMayFail is mayFail apart from the tree's expressions.
func (r *rewriter) operatorMayFail(n *algebra.Node) bool {
	return n.Contains(func(n *algebra.Node) bool {
		switch op := n.Op.(type) {
		case *algebra.SetOp:
			return !r.q.Unifies(op)
		case *algebra.Limit:
			return !all(n.Exprs(), func(e *algebra.Expr) bool {
				_, counted := literalCount(e)
				return counted || e.Kind == algebra.Constant || e.Kind == algebra.Parameter
			})
		}
		return joinKind(n) == algebra.Single || slices.ContainsFunc(n.Subqueries(), r.mayYieldTooMany)
	})
}

// mayFailToEvaluate is mayFail for an expression.
func (r *rewriter) mayFailToEvaluate(e *algebra.Expr) bool {
	return e.Has(algebra.MayFail) || e.Contains(func(part *algebra.Expr) bool {
		return part.Kind == algebra.Nested && (r.mayYieldTooMany(part.Subquery) || r.operatorMayFail(part.Subquery.Root))
	})
}

// mayFailAroundSubqueries reports whether e may fail on the values that its subqueries give.
func mayFailAroundSubqueries(e *algebra.Expr) bool {
	return e.HasSubquery() && e.Transform(func(part *algebra.Expr) *algebra.Expr {
		if part.Kind == algebra.Nested {
			return &algebra.Expr{Kind: algebra.ColumnRef, Type: part.Type}
		}
		return part
	}).Has(algebra.MayFail)
}

func (r *rewriter) mayFailToCompute(item algebra.Item) bool { return r.mayFailToEvaluate(item.Expr) }

func (r *rewriter) mayYieldTooMany(s *algebra.Subquery) bool {
	return (s.Kind == algebra.ScalarSubquery || s.Kind == algebra.RowSubquery) && !r.atMostOneRow(s.Root)
}

// riskyColumns returns those on whose values a condition before the given node could fail, once it has been pushed down to them.
func (r *rewriter) riskyColumns(root, until *algebra.Node) (risky algebra.ColumnSet) {
	var tested algebra.ColumnSet
	test := func(e *algebra.Expr, failsLater bool) {
		tested.AddAll(e.Columns())
		if failsLater || r.mayFailToEvaluate(e) {
			risky.AddAll(e.Columns())
		}
	}
	follow := func(id algebra.ColumnID, value *algebra.Expr) {
		if tested.Has(id) {
			test(value, risky.Has(id))
		}
	}
	for n := range root.Walk() {
		if n == until {
			break
		}
		switch op := n.Op.(type) {
		case *algebra.Filter, *algebra.Join:
			for _, e := range n.Exprs() {
				test(e, false)
			}
		case *algebra.Project:
			for _, item := range op.Items {
				follow(item.Column, item.Expr)
			}
		case *algebra.SetOp:
			for _, sources := range op.Sources {
				for i, source := range sources {
					follow(op.Columns[i], r.q.Read(source))
				}
			}
		}
	}
	return risky
}
