package rewrite

import (
	"context"
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// AcrossSites follows Apply with the rules that pay only where rows are shipped, and returns their firings. It also returns
// a tree in which the subqueries that an index serves still read their tables, or nil if there are none.
func AcrossSites(ctx context.Context, q *algebra.Query, client catalog.SiteID) (firings []Firing, inPlace *algebra.Node) {
	if q.Verbatim != "" || !slices.ContainsFunc(q.Root.Scans(), func(scan *algebra.Scan) bool { return !slices.Contains(scan.Sites(), client) }) {
		return nil, nil
	}
	r := &rewriter{ctx: ctx, q: q, root: q.Root}
	r.run(inlineRecords, nameFragments)
	if r.run(spellOutRows) {
		r.run(pullUpProjection, mergeOperators)
	}
	written, indexed := r.root, false
	if r.root.Contains(mayRunPerRow) && r.run(gatherMatches(func(found bool) bool { indexed = indexed || found; return true })) {
		r.run(pruneColumns)
	}
	if indexed {
		other := &rewriter{ctx: ctx, q: q, root: written}
		other.run(gatherMatches(func(found bool) bool { return !found }), pruneColumns)
		inPlace = other.root
	}
	q.Root = r.root
	return r.firings, inPlace
}
