package search

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
)

// fewHosts is the number of sites that a search keeps, however few steps it has.
const fewHosts = 8

// withoutTwins returns the problem without the sites that store nothing and are just like
// the first such site. Whatever a plan runs at several of them costs no more at that one.
func withoutTwins(p *Problem) *Problem {
	stores := make([]bool, p.Model.Sites())
	stores[p.Model.Client()] = true
	for _, root := range append([]*Node{p.Root}, p.Alternatives...) {
		for _, op := range flatten(root) {
			if op.Confined != nil || op.Block != nil && op.Block.Confined != nil {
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
	fewer, spare := *p, p.Sites[first]
	fewer.Sites = slices.DeleteFunc(slices.Clone(p.Sites), func(site catalog.SiteID) bool {
		return site != spare && !stores[site] && p.Model.Alike(site, spare) && !slices.ContainsFunc(p.Sites, func(other catalog.SiteID) bool {
			return other != site && other != spare &&
				(!sameRoute(p.Model.Route(site, other), p.Model.Route(spare, other)) || !sameRoute(p.Model.Route(other, site), p.Model.Route(other, spare)))
		})
	})
	return &fewer
}

func sameRoute(a, b *catalog.Route) bool {
	return a.Connected == b.Connected && slices.Equal(a.Via, b.Via) &&
		a.BytesPerSecond == b.BytesPerSecond && a.RoundTripSeconds == b.RoundTripSeconds && a.USDPerByte == b.USDPerByte
}

// affordableHosts returns the sites for which a simple pass takes about so many
// steps, and one with bounds fits the memory. There is always at least one.
func (s *searcher) affordableHosts(space *space, allowed int64) []catalog.SiteID {
	groups, steps := int64(len(space.groups)), int64(len(space.steps))
	hosts := int64(len(s.problem.Sites))
	for hosts > 1 && (hosts > fewHosts && hosts*(steps+groups*hosts/2) > allowed || space.bytes()+groups*hosts*slotBytes > s.MaxBytes) {
		hosts--
	}
	return s.problem.Sites[:hosts]
}
