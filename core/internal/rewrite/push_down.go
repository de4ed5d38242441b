package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/algebra"
	"github.com/planfront/planfront/core/internal/bitset"
)

// pushDown tests each condition as early as the answer allows.
//
//	select * from (select k, count(*) from t group by k) s where k = 1   -- before grouping
//	select * from (select k from t order by k limit 9) s where k = 1     -- stays above the limit
var pushDown = rule{"push-down", func(r *rewriter, root *algebra.Node) *algebra.Node { return r.push(root, nil) }}

// movable is a condition on its way down.
type movable struct {
	expr    *algebra.Expr
	columns algebra.ColumnSet
}

func movables(conditions []*algebra.Expr) []movable {
	list := make([]movable, len(conditions))
	for i, e := range conditions {
		list[i] = movable{e, e.Columns()}
	}
	return list
}

func conditionsIn(list []movable) []*algebra.Expr {
	conditions := make([]*algebra.Expr, len(list))
	for i, m := range list {
		conditions[i] = m.expr
	}
	return conditions
}

func avoiding(columns algebra.ColumnSet) func(movable) bool {
	return func(m movable) bool { return !m.columns.Intersects(columns) }
}

// mayMove keeps in place what is volatile, and a subquery that could fail on rows it was not meant for.
func (r *rewriter) mayMove(e *algebra.Expr) bool {
	return !isVolatile(e) && !e.Contains(func(part *algebra.Expr) bool {
		return part.Kind == algebra.Nested && !part.Subquery.Root.Free().Empty() && r.mayFailToEvaluate(part)
	})
}

// push returns the tree with its own conditions moved down and the pending ones applied.
// Conditions from below stay first in a list, as they may guard the later ones.
func (r *rewriter) push(n *algebra.Node, pending []movable) *algebra.Node {
	n = n.MapSubqueries(func(s *algebra.Subquery) *algebra.Node { return r.push(s.Root, nil) })
	switch op := n.Op.(type) {
	case *algebra.Filter:
		moving, staying := partition(op.Conditions, r.mayMove)
		if len(staying) == 0 {
			return r.push(n.Inputs[0], append(movables(moving), pending...))
		}
		// What could fail may count on the conditions that stay.
		safe, risky := partition(append(movables(moving), pending...), func(m movable) bool { return !r.mayFailToEvaluate(m.expr) })
		return algebra.Where(r.push(n.Inputs[0], safe), inOrder(op.Conditions, staying, conditionsIn(risky))...)
	case *algebra.Join:
		return r.pushIntoJoin(n, op, pending)
	case *algebra.SetOp:
		return r.pushIntoBranches(n, op, pending)
	}
	var passed []movable
	var staying []*algebra.Expr
	for _, m := range pending {
		if e, ok := r.below(n, m); ok {
			passed = append(passed, movable{e, e.Columns()})
		} else {
			staying = append(staying, m.expr)
		}
	}
	return algebra.Where(n.MapInputs(func(input *algebra.Node) *algebra.Node { return r.push(input, passed) }), staying...)
}

// inOrder merges two lists, with those that were written together first and in their old order.
func inOrder(written, a, b []*algebra.Expr) []*algebra.Expr {
	merged := slices.Concat(a, b)
	kept, _ := partition(written, func(e *algebra.Expr) bool { return slices.Contains(merged, e) })
	_, added := partition(merged, func(e *algebra.Expr) bool { return slices.Contains(written, e) })
	return append(kept, added...)
}

// below returns the condition as it reads under a unary operator, if it can go there.
func (r *rewriter) below(n *algebra.Node, m movable) (*algebra.Expr, bool) {
	var keys algebra.ColumnSet
	switch op := n.Op.(type) {
	case *algebra.Sort:
		r.because("%s can be tested before sorting.", m.expr)
		return m.expr, true
	case *algebra.Project:
		e, ok := inline(m.expr, op.Items)
		if !ok || slices.ContainsFunc(op.Items, isVolatileItem) {
			return nil, false
		}
		r.because("%s can be tested before the projection.", e)
		return e, true
	case *algebra.Aggregate:
		if op.Scalar() || slices.ContainsFunc(op.Sets, func(set []algebra.ColumnID) bool { return len(set) == 0 }) {
			return nil, false
		}
		keys = bitset.Of(op.Keys...)
		for _, set := range op.Sets {
			keys = keys.Intersection(bitset.Of(set...))
		}
	case *algebra.Window:
		keys = n.Inputs[0].Output()
		for _, f := range op.Functions {
			keys = keys.Intersection(plainColumns(f.Partition))
		}
	case *algebra.DistinctOn:
		keys = plainColumns(op.Keys)
	default:
		return nil, false
	}
	if !keepsOrDropsWhole(m, n.Output(), keys) || slices.ContainsFunc(n.Exprs(), isVolatile) {
		return nil, false
	}
	r.because("%s keeps or drops whole groups, so it can be tested before they are formed.", m.expr)
	return m.expr, true
}

// keepsOrDropsWhole reports whether the condition is the same for all rows with equal keys.
func keepsOrDropsWhole(m movable, output, keys algebra.ColumnSet) bool {
	return !m.columns.Intersects(output.Without(keys)) && !m.expr.HasSubquery() && !inspected(m.expr).Intersects(keys)
}

func plainColumns(exprs []*algebra.Expr) algebra.ColumnSet {
	columns, _ := partition(exprs, isColumn)
	return algebra.ColumnsOf(columns...)
}

func (r *rewriter) pushIntoJoin(n *algebra.Node, op *algebra.Join, pending []movable) *algebra.Node {
	left, right := n.Inputs[0], n.Inputs[1]
	onlyLeft, onlyRight := avoiding(n.Output().Union(right.Output()).Without(left.Output())), avoiding(left.Output())
	moving, on := partition(op.Conditions, r.mayMove)
	own, above := movables(moving), pending
	var toLeft, toRight, fromAbove []movable
	switch op.Kind {
	case algebra.Full:
	case algebra.Inner:
		toLeft, own = partition(append(own, pending...), onlyLeft)
		toRight, own = partition(own, onlyRight)
		// A subquery would pin the join in place, and can be unnested only from a filter.
		above, own = partition(own, func(m movable) bool { return m.expr.HasSubquery() })
	default:
		toRight, own = partition(own, onlyRight)
		if op.Kind == algebra.Semi {
			toLeft, own = partition(own, onlyLeft)
		}
		fromAbove, above = partition(pending, onlyLeft)
		toLeft = append(toLeft, fromAbove...)
	}
	for _, m := range slices.Concat(toLeft, toRight) {
		r.because("%s reads only one side of a join, so it can be tested before the join.", m.expr)
	}
	on = inOrder(op.Conditions, on, conditionsIn(own))
	for _, e := range on {
		if !slices.Contains(op.Conditions, e) {
			r.because("%s reads both sides of a join, so it is tested as they meet.", e)
		}
	}
	for _, m := range above {
		if slices.Contains(op.Conditions, m.expr) {
			r.because("%s holds a subquery, so it becomes a filter and leaves the join free to move.", m.expr)
		}
	}
	changed := *op
	changed.Conditions = on
	return algebra.Where(algebra.New(&changed, r.push(left, toLeft), r.push(right, toRight)), conditionsIn(above)...)
}

// pushIntoBranches gives each branch of a set operation its own copy of a condition.
func (r *rewriter) pushIntoBranches(n *algebra.Node, op *algebra.SetOp, pending []movable) *algebra.Node {
	uniform := r.uniformColumns(op)
	open, overtakes := len(pending) > 0 && all(n.Inputs, takesFilter), false
	passed, staying := partition(pending, func(m movable) bool {
		// Only a union yields the rows of all its branches, and a condition that stays may guard the next.
		passes := open && keepsOrDropsWhole(m, n.Output(), uniform) && (op.Kind == algebra.Union && !overtakes || !m.expr.Has(algebra.MayFail))
		overtakes = overtakes || !passes
		return passes
	})
	for _, m := range passed {
		r.because("%s can be tested in each branch of the set operation.", m.expr)
	}
	inputs := make([]*algebra.Node, len(n.Inputs))
	for i, input := range n.Inputs {
		inputs[i] = r.push(input, movables(substituteAll(conditionsIn(passed), r.inBranch(op, i))))
	}
	return algebra.Where(n.WithInputs(inputs...), conditionsIn(staying)...)
}
