package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// joinInputs returns the inputs and conditions of the inner joins at the top of n. Filters stay with their inputs.
func joinInputs(n *algebra.Node) (inputs []*algebra.Node, conditions []*algebra.Expr) {
	if joinKind(n) != algebra.Inner || !n.Reorderable() {
		return []*algebra.Node{n}, nil
	}
	inputs, conditions = joinInputs(n.Inputs[0])
	more, others := joinInputs(n.Inputs[1])
	return append(inputs, more...), slices.Concat(conditions, others, conditionsOf(n))
}

// joinAll joins the inputs in an order that needs few products. It returns the conditions that read other columns too.
func joinAll(inputs []*algebra.Node, conditions []*algebra.Expr) (joined *algebra.Node, unused []*algebra.Expr) {
	joined, inputs = inputs[0], slices.Clone(inputs[1:])
	pending := movables(conditions)
	for len(inputs) > 0 {
		i := max(0, slices.IndexFunc(inputs, func(input *algebra.Node) bool { return adjacent(joined.Output(), input.Output(), pending) }))
		both := joined.Output().Union(inputs[i].Output())
		var on []movable
		on, pending = partition(pending, func(m movable) bool { return all(m.columns, both.Has) })
		joined, inputs = join(algebra.Inner, joined, inputs[i], conditionsIn(on)...), slices.Delete(inputs, i, i+1)
	}
	return joined, conditionsIn(pending)
}

// adjacent reports whether a condition connects two sets of columns and reads no others.
func adjacent(a, b algebra.ColumnSet, conditions []movable) bool {
	return slices.ContainsFunc(conditions, func(m movable) bool {
		return m.reads(b) && m.reads(a) && all(m.columns, func(id algebra.ColumnID) bool { return a.Has(id) || b.Has(id) })
	})
}
