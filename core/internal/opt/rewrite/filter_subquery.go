package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// filterSubquery groups only the rows whose group can find a partner, by a semijoin
// with a second read of the small table that the groups are joined with.
//
// Identity: A join group(k, B) on k = x is A join group(k, B semi join A on k = x) on k = x.
// Precondition: the join drops groups without a partner, and a second read of A gives the same rows and cannot
// fail.
//
//	part p join (select part_id, avg(qty) from item group by part_id) g on g.part_id = p.id where p.brand = 'X'
//	-- averages only the items of brand X
//	the same as a right join   -- stays: every group is kept
var filterSubquery = reducer{"filter-subquery", func(r *explorer, n *algebra.Node) []*algebra.Node {
	kind := joinKind(n)
	if kind == "" || kind == algebra.Full || n.Lateral() {
		return nil
	}
	var options []*algebra.Node
	for side, input := range n.Inputs {
		if side == 0 && kind != algebra.Inner && kind != algebra.Semi {
			continue
		}
		for _, e := range conditionsOf(n) {
			key, partner, ok := e.Sides(input.Output(), n.Inputs[1-side].Output())
			if !ok || !Equates(e) {
				continue
			}
			if filtered := r.onlyPartnered(input, key, n.Inputs[1-side], partner); filtered != input {
				inputs := slices.Clone(n.Inputs)
				inputs[side] = filtered
				options = append(options, n.WithInputs(inputs...))
			}
		}
	}
	return options
}}

// leastFiltered is the factor by which the groups' rows must shrink to pay for reading a table twice.
const leastFiltered = 4

// onlyPartnered finds the grouping in n that has the key, and keeps the rows whose key occurs as partner in other.
func (r *explorer) onlyPartnered(n *algebra.Node, key *algebra.Expr, other *algebra.Node, partner *algebra.Expr) *algebra.Node {
	deeper := func(input *algebra.Node) *algebra.Node {
		if !input.Output().Has(key.Column) {
			return input
		}
		return r.onlyPartnered(input, key, other, partner)
	}
	switch op := n.Op.(type) {
	case *algebra.Filter, *algebra.Project:
		return n.MapInputs(deeper)
	case *algebra.Join:
		if op.Kind == algebra.Inner && n.Reorderable() {
			return n.MapInputs(deeper)
		}
	case *algebra.Aggregate:
		source := narrowest(other, bitset.Of(partner.Column))
		if op.Sets != nil || !slices.Contains(op.Keys, key.Column) || !Repeatable(source) || r.mayFail(source) {
			return n
		}
		again, renamed := r.secondRead(source)
		filtered := join(algebra.Semi, n.Inputs[0], again, algebra.Compare(key, "=", r.q.Read(renamed[partner.Column])))
		if r.rows(n.Inputs[0]) >= leastFiltered*r.rows(filtered) {
			return n.WithInputs(filtered)
		}
	}
	return n
}
