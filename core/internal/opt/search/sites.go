package search

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
)

// fewSites is the number of sites that a search keeps, however few steps it has.
const fewSites = 8

// withoutEquivalentSites returns the problem without the sites that store nothing and are just like
// the first such site. Whatever a plan runs at several of them costs no more at that one.
func withoutEquivalentSites(p *Problem) *Problem {
	stores := make([]bool, p.Model.Sites())
	stores[p.Model.Client()] = true
	for _, root := range append([]*Node{p.Root}, p.Alternatives...) {
		for _, op := range flatten(root) {
			if op.Confined != nil || op.restricted() || op.Block != nil && op.Block.Confined != nil {
				return p
			}
			for _, site := range op.Replicas {
				stores[site] = true
			}
		}
	}
	first := slices.IndexFunc(p.Sites, func(site catalog.SiteID) bool { return !stores[site] })
	if first < 0 {
		return p
	}
	fewer, kept := *p, p.Sites[first]
	fewer.Sites = slices.DeleteFunc(slices.Clone(p.Sites), func(site catalog.SiteID) bool {
		return site != kept && !stores[site] && p.equivalent(site, kept)
	})
	return &fewer
}

// restricted reports whether some site may be unable to run the operator, or one of its joins.
func (op operator) restricted() bool {
	return op.RunsAt != nil || op.Block != nil && op.Block.TestedAt != nil
}

// equivalent reports whether two sites have the same costs, and the same routes to and from all others.
func (p *Problem) equivalent(a, b catalog.SiteID) bool {
	route := p.Model.Route
	return p.Model.Alike(a, b) && !slices.ContainsFunc(p.Sites, func(other catalog.SiteID) bool {
		return other != a && other != b && (!sameRoute(route(a, other), route(b, other)) || !sameRoute(route(other, a), route(other, b)))
	})
}

func sameRoute(a, b *catalog.Route) bool {
	return a.Connected == b.Connected && slices.Equal(a.Via, b.Via) &&
		a.BytesPerSecond == b.BytesPerSecond && a.RoundTripSeconds == b.RoundTripSeconds && a.USDPerByte == b.USDPerByte
}

// affordableSites returns the sites for which a simple pass takes about so many
// steps, and one with bounds fits the memory. There is always at least one.
func (s *searcher) affordableSites(memo *memo, allowed int64) []catalog.SiteID {
	groups, exprs := int64(len(memo.groups)), int64(len(memo.exprs))
	sites := int64(len(s.problem.Sites))
	for sites > 1 && (sites > fewSites && sites*(exprs+groups*sites/2) > allowed || memo.bytes()+groups*sites*slotBytes > s.MaxBytes) {
		sites--
	}
	return s.problem.Sites[:sites]
}
