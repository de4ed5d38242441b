package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// aggregateFragments aggregates each branch of a UNION ALL, such as a table's fragments, where it lies.
//
// Identity: group(k, f, A union all B) = group(k, final f, group(k, partial f, A) union all group(k, partial f,
// B)).
// Precondition: each aggregate has two phases, and the branches agree in their types.
//
//	select avg(x) from t                -- a sum and a count per fragment
//	select count(distinct x) from t     -- stays
var aggregateFragments = reducer{"aggregate-fragments", func(r *explorer, n *algebra.Node) []*algebra.Node {
	g, ok := asGrouping(n)
	if !ok || !r.groupsByAllKeys(g) {
		return nil
	}
	branches := r.branchesOf(g.input)
	if branches == nil {
		return nil
	}
	var p phases
	for _, item := range g.Aggregates {
		if isGroupingCall(item.Expr) {
			p.final = append(p.final, item)
		} else if !r.splitAggregate(&p, item) {
			return nil
		}
	}
	partial := &algebra.Aggregate{Keys: g.Keys, Aggregates: p.partial}
	for i, branch := range branches {
		branches[i] = algebra.New(partial, algebra.Compute(branch, g.computedKeys...))
	}
	union := r.unionOf(slices.Collect(branches[0].Output().All()), branches)
	after := 0.0
	for _, branch := range union.Inputs {
		after += r.rows(branch)
	}
	if r.rows(g.input) < worthwhile*after {
		return nil
	}
	return []*algebra.Node{p.over(g, union)}
}}

// groupsByAllKeys reports whether PostgreSQL can group by all the keys at once, which no grouping set may have asked of it.
func (r *explorer) groupsByAllKeys(g grouping) bool {
	return g.Sets == nil || slices.ContainsFunc(g.Sets, func(set []algebra.ColumnID) bool { return len(set) == len(g.Keys) }) ||
		all(g.Keys, func(id algebra.ColumnID) bool { return algebra.Groupable(r.q.Columns[id].Type) })
}
