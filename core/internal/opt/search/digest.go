package search

import (
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/warp"
)

// digests returns the canonical form of each group's sub-query: a digest of all
// that a pass reads of the group, and of the digests of its steps' inputs.
//
// It holds no name, no SQL and no place in the query, only what they come to: rows,
// widths, demands and sites. The order of the steps is part of it, as that breaks ties.
func (s *space) digests() []warp.Digest {
	if s.digested != nil {
		return s.digested
	}
	digests := make([]warp.Digest, len(s.groups))
	for id := nothing + 1; id < len(digests); id++ {
		g := &s.groups[id]
		d := g.digest()
		for _, st := range s.steps[g.first:g.end] {
			d = d.Pair(digests[st.left], digests[st.right], uint64(st.way)<<2|warp.Bit(st.hashable)<<1|warp.Bit(st.atClient))
			if st.fetch != 0 {
				d = withFetch(d, &s.fetches[st.fetch-1])
			}
		}
		digests[id] = d
	}
	s.digested = digests
	return digests
}

// digest covers the group but for its steps.
func (g *group) digest() warp.Digest {
	d := warp.Digest{}.Word(uint64(g.end-g.first)<<32 | uint64(len(g.replicas()))<<9 | uint64(g.variant)<<1 | warp.Bit(g.stays))
	d = withSites(withFlow(d, &g.flow), g.confined).Floats(g.share)
	for _, site := range g.replicas() {
		d = d.Word(uint64(site))
	}
	switch g.variant {
	case operated:
		for i := range g.node.Implementations {
			d = withDemand(d, &g.node.Implementations[i].Demand)
		}
	case indexed:
		p := &g.lookup.Probe
		d = d.Floats(p.Table.Rows, p.Table.Width, p.Descents, p.Matches, float64(p.Conditions))
	}
	return d
}

func withFlow(d warp.Digest, f *cost.Flow) warp.Digest { return d.Floats(f.Rows, f.Width, f.Runs) }

func withDemand(d warp.Digest, demand *cost.Demand) warp.Digest {
	return d.Floats(demand.CPU, demand.Disk, demand.Held, demand.Spills, demand.Joined)
}

func withSites(d warp.Digest, sites Sites) warp.Digest {
	d = d.Word(uint64(len(sites))<<1 | warp.Bit(sites == nil))
	for _, word := range sites {
		d = d.Word(word)
	}
	return d
}

func withFetch(d warp.Digest, f *fetch) warp.Digest {
	d = withFlow(withFlow(d, &f.Keys), &f.Matches)
	d = withDemand(withDemand(d, &f.Send), &f.Match)
	return withSites(d, f.keysConfined).Word(uint64(f.from))
}
