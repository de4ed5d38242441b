package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// secondRead copies a tree under other aliases, and returns the new column for each old one.
func (r *rewriter) secondRead(original *algebra.Node) (*algebra.Node, map[algebra.ColumnID]algebra.ColumnID) {
	const suffix = "_keys"
	tree, renamed := r.q.Copy(original)
	for n := range tree.Walk() {
		switch op := n.Op.(type) {
		case *algebra.Scan:
			op.Alias += suffix
		case *algebra.Ref:
			op.Alias += suffix
		default:
			continue
		}
		for _, id := range n.Defines() {
			r.q.Columns[id].Relation += suffix
		}
	}
	return tree, renamed
}

// narrowest returns the smallest part of n that yields every combination of the columns that n does.
func narrowest(n *algebra.Node, columns algebra.ColumnSet) *algebra.Node {
	for i, input := range n.Inputs {
		if !columns.SubsetOf(input.Output()) || addsNullsTo(n, i) {
			continue
		}
		part := narrowest(input, columns)
		if filter, ok := n.Op.(*algebra.Filter); ok && part == input {
			safe := passing(filter.Conditions, func(e *algebra.Expr) bool {
				return e.Columns().SubsetOf(input.Output()) && !e.HasSubquery() && !e.Has(algebra.Volatile|algebra.MayFail)
			})
			return algebra.Where(input, safe...)
		}
		return part
	}
	return n
}

// addsNullsTo reports whether n may yield values in input i's columns that the input alone does not.
func addsNullsTo(n *algebra.Node, i int) bool {
	if op, ok := n.Op.(*algebra.Aggregate); ok {
		return op.Sets != nil
	}
	kind := joinKind(n)
	return kind == algebra.Full || i == 1 && (kind != algebra.Inner || n.Lateral())
}

// Repeatable reports whether running the tree twice gives the same rows.
func Repeatable(n *algebra.Node) bool {
	return !n.Has(algebra.Volatile|algebra.OrderSensitive) && !n.Contains(func(n *algebra.Node) bool {
		switch op := n.Op.(type) {
		case *algebra.Limit, *algebra.Window, *algebra.DistinctOn, *algebra.WorkTable:
			return true
		case *algebra.Scan:
			return op.Table.Volatile
		case *algebra.Aggregate:
			// A sum of floats depends on the order of its terms.
			return !all(op.Aggregates, func(item algebra.Item) bool {
				return item.Expr.Type.Name == "numeric" || equalIsIdentical(item.Expr.Type)
			})
		}
		return false
	})
}

// semijoinReduced returns those rows of part that its join with the other inputs keeps, each once, or nil.
// It takes a semijoin with a second read of the others, except where a foreign key shows that none is lost.
func (r *rewriter) semijoinReduced(part *algebra.Node, others []*algebra.Node, conditions []*algebra.Expr) *algebra.Node {
	for len(others) > 0 {
		var linked []*algebra.Node
		linked, others = connected(others, movables(conditions))
		partner, rest := joinAll(linked, conditions)
		var on []*algebra.Expr
		on, conditions = partition(rest, reading(partner.Output()))
		if r.followsForeignKey(part, partner, on) {
			continue
		}
		if !Repeatable(partner) {
			return nil
		}
		again, renamed := r.secondRead(partner)
		twins := map[algebra.ColumnID]*algebra.Expr{}
		for id, twin := range renamed {
			twins[id] = r.q.Read(twin)
		}
		part = join(algebra.Semi, part, again, substituteAll(on, twins)...)
	}
	return algebra.Where(part, conditions...)
}

// connected splits off the first input, with all those that a chain of conditions ties to it.
func connected(inputs []*algebra.Node, conditions []movable) (linked, rest []*algebra.Node) {
	linked, rest = inputs[:1:1], inputs[1:]
	for i := 0; i < len(linked); i++ {
		_, touching := partition(conditions, avoiding(linked[i].Output()))
		var next []*algebra.Node
		next, rest = partition(rest, func(input *algebra.Node) bool { return !all(touching, avoiding(input.Output())) })
		linked = slices.Concat(linked, next)
	}
	return linked, rest
}
