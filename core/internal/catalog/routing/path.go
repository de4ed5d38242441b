package routing

import (
	"iter"
	"math"
	"slices"

	"github.com/planfront/planfront/core/internal/base/minheap"
	"github.com/planfront/planfront/core/internal/catalog"
)

const (
	// referenceBytes is the transfer by which chains of links are ranked, so that
	// both round trips and bandwidth count.
	referenceBytes = 1e6
	// mostTrees bounds the memory of the chains that are kept.
	mostTrees = 1000
)

type origin struct {
	site catalog.SiteID
	zone *Zone
}

// tree holds the last link of the chain to each site, or unreached.
type tree []LinkID

const unreached LinkID = -1

// Path is a chain of links. That from a site to itself is empty.
type Path struct {
	Links            []LinkID
	RoundTripSeconds float64
	// BytesPerSecond is the slowest link's.
	BytesPerSecond float64
}

// Find sets p to the way between two sites within a zone, and reports whether there is one.
func (g *Graph) Find(p *Path, from, to catalog.SiteID, zone *Zone) bool {
	*p = Path{Links: p.Links[:0], BytesPerSecond: math.Inf(1)}
	switch {
	case from == to:
		return true
	case !zone.Has(to):
		return false
	case g.direct(from, to).Connected:
		p.Links = append(p.Links, g.numbered(from, to))
	default:
		last := g.tree(origin{from, zone})
		for at := to; last[at] != unreached; at = g.links[last[at]].From {
			p.Links = append(p.Links, last[at])
		}
		slices.Reverse(p.Links)
	}
	for _, id := range p.Links {
		p.RoundTripSeconds += g.links[id].RoundTripSeconds
		p.BytesPerSecond = min(p.BytesPerSecond, g.links[id].BytesPerSecond)
	}
	return len(p.Links) > 0
}

// Route sums up the way between two different sites.
func (g *Graph) Route(from, to catalog.SiteID) catalog.Route {
	route, p := *g.direct(from, to), Path{}
	if route.Connected || !g.Find(&p, from, to, nil) {
		return route
	}
	route = catalog.Route{Connected: true, BytesPerSecond: p.BytesPerSecond, RoundTripSeconds: p.RoundTripSeconds, Forbidden: route.Forbidden}
	for _, id := range p.Links {
		link := &g.links[id]
		route.USDPerByte += link.USDPerByte
		route.CostPerByte += link.CostPerByte
		if link.From != from {
			route.Via = append(route.Via, link.From)
		}
	}
	return route
}

func (g *Graph) tree(o origin) tree {
	last, known := g.trees[o]
	if known {
		return last
	}
	if len(g.trees) == mostTrees {
		clear(g.trees)
	}
	last = slices.Repeat(tree{unreached}, len(g.listed))
	for site, via := range g.Nearest(o.site, o.zone) {
		last[site] = g.numbered(via, site)
	}
	g.trees[o] = last
	return last
}

// Nearest yields the other sites that can be reached within a zone, nearest
// first, each with the site before it on its chain. It is Dijkstra's algorithm.
func (g *Graph) Nearest(from catalog.SiteID, zone *Zone) iter.Seq2[catalog.SiteID, catalog.SiteID] {
	type hop struct{ from, to catalog.SiteID }
	return func(yield func(site, via catalog.SiteID) bool) {
		var frontier minheap.Heap[hop]
		least := slices.Repeat([]float64{math.Inf(1)}, len(g.listed))
		least[from] = 0
		for frontier.Push(0, 0, hop{from, from}); frontier.Len() > 0; {
			seconds, last := frontier.Pop()
			if seconds > least[last.to] {
				continue
			}
			if last.to != from && !yield(last.to, last.from) {
				return
			}
			for to, link := range g.Neighbours(last.to) {
				if total := seconds + link.RoundTripSeconds + referenceBytes/link.BytesPerSecond; total < least[to] && zone.Has(to) {
					least[to] = total
					frontier.Push(total, int(to), hop{last.to, to})
				}
			}
		}
	}
}
