package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// aggregateFragments aggregates each branch of a UNION ALL, such as a table's fragments, where it lies.
//
//	select avg(x) from t                -- a sum and a count per fragment
//	select count(distinct x) from t     -- stays
var aggregateFragments = reduction{"aggregate-fragments", func(r *reducer, n *algebra.Node) []*algebra.Node {
	g, ok := asGrouping(n)
	if !ok || !r.groupsByAllKeys(g) {
		return nil
	}
	branches := r.scattered(g.input)
	if branches == nil {
		return nil
	}
	var h halves
	for _, item := range g.Aggregates {
		if isGroupingCall(item.Expr) {
			h.final = append(h.final, item)
		} else if !r.halve(&h, item) {
			return nil
		}
	}
	partial := &algebra.Aggregate{Keys: g.Keys, Aggregates: h.partial}
	after := 0.0
	for i, branch := range branches {
		branches[i] = algebra.New(partial, algebra.Compute(branch, g.computedKeys...))
	}
	union := r.gathered(slices.Collect(branches[0].Output().All()), branches)
	for _, branch := range union.Inputs {
		after += r.rows(branch)
	}
	if r.rows(g.input) < worthwhile*after {
		return nil
	}
	return []*algebra.Node{h.over(g, union)}
}}

// groupsByAllKeys reports whether PostgreSQL can group by all the keys at once, which no grouping set may have asked of it.
func (r *reducer) groupsByAllKeys(g grouping) bool {
	return g.Sets == nil || slices.ContainsFunc(g.Sets, func(set []algebra.ColumnID) bool { return len(set) == len(g.Keys) }) ||
		all(g.Keys, func(id algebra.ColumnID) bool { return algebra.Groupable(r.q.Columns[id].Type) })
}
