package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// readFragments reads a fragmented table as the union of those fragments that its filter does not rule out.
// It comes late, as a union has no keys for the other rules to use.
//
// Identity: filter(p, T) = filter(p, F1) union all filter(p, F2) and so on.
// Precondition: a fragment is left out only if p contradicts its predicate. A shard has none, and is always read.
//
//	from orders where region = 'eu'          -- reads the fragment "region = 'eu'" alone
//	from orders where lower(region) = 'eu'   -- reads them all
var readFragments = rule{"read-fragments", func(r *rewriter, root *algebra.Node) *algebra.Node {
	if len(r.q.Fragments) == 0 {
		return root
	}
	return r.fragmented(root)
}}

func (r *rewriter) fragmented(n *algebra.Node) *algebra.Node {
	stored, conditions := n, []*algebra.Expr(nil)
	if filter, ok := n.Op.(*algebra.Filter); ok {
		stored, conditions = n.Inputs[0], filter.Conditions
	}
	scan, ok := stored.Op.(*algebra.Scan)
	if !ok || len(scan.Table.Fragments) == 0 || r.refusal != nil {
		return n.MapChildren(r.fragmented)
	}
	// Conditions move into the branches only as a prefix, since one may guard the next.
	inside := slices.IndexFunc(conditions, func(e *algebra.Expr) bool {
		return e.HasSubquery() || isVolatile(e) || !e.Columns().SubsetOf(stored.Output()) || !r.fitsFragments(e, scan.Table)
	})
	if inside < 0 {
		inside = len(conditions)
	}
	safe, risky := partition(conditions[inside:], func(e *algebra.Expr) bool {
		return !e.HasSubquery() && !e.Has(algebra.Volatile|algebra.MayFail) && e.Columns().SubsetOf(stored.Output()) && r.fitsFragments(e, scan.Table)
	})
	var all, live []*algebra.Node
	for _, f := range scan.Table.Fragments {
		stored, given := r.fragmentScan(scan, f)
		branch := algebra.Where(stored, slices.Concat(given, conditions[:inside], safe)...)
		all = append(all, branch)
		if f.Shard() || !contradictory(conditionsOf(branch)) {
			live = append(live, branch)
		}
	}
	if len(live) < len(all) {
		r.because("The table is stored in fragments, and %s rules some of them out.", algebra.AllOf(slices.Concat(conditions[:inside], safe)...))
	} else {
		r.because("The table is stored in fragments, each of which is read where it lies.")
	}
	if live == nil {
		live = all[:1]
	}
	r.countFragments(len(live))
	return algebra.Where(r.unionOf(scan.Columns, live), risky...).MapSubqueries(func(s *algebra.Subquery) *algebra.Node { return r.fragmented(s.Root) })
}

// fragmentScan returns a scan of one fragment, and the condition that selects its rows. A shard needs none.
func (r *rewriter) fragmentScan(whole *algebra.Scan, f *catalog.Fragment) (*algebra.Node, []*algebra.Expr) {
	scan, values := *whole, map[algebra.ColumnID]*algebra.Expr{}
	scan.Fragment = f
	if f.Shard() {
		return algebra.New(&scan), nil
	}
	for id := range r.q.Fragments[f].Columns().All() {
		own := r.columnOf(&scan, r.q.Columns[id].Stored)
		values[id] = r.q.Read(own)
		if !slices.Contains(scan.Columns, own) {
			scan.Columns = append(slices.Clip(scan.Columns), own)
		}
	}
	given := *r.q.Fragments[f].Substitute(values)
	given.Traits |= algebra.Given
	return algebra.New(&scan), []*algebra.Expr{&given}
}
