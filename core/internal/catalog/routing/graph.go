// Package routing finds the way between two sites. A linked pair uses its link.
// Any other takes the chain of links that passes a megabyte on, hop by hop, in the least time.
//
// Chains are worked out per origin on first use, so a large network costs only
// as much as the part of it that is used.
package routing

import (
	"iter"
	"slices"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
)

// Link is one direction of a link. One that is not Connected is forbidden.
type Link struct {
	From, To catalog.SiteID
	catalog.Route
}

// LinkID numbers the links of a graph, without gaps.
type LinkID int32

// Zone is the only sites that some values may reach, even in passing. Nil is everywhere.
type Zone struct{ sites bitset.Set[catalog.SiteID] }

// Has reports whether the zone includes a site.
func (z *Zone) Has(site catalog.SiteID) bool { return z == nil || z.sites.Has(site) }

// Graph is sites and their links. It remembers what it works out, so one goroutine may use it at a time.
type Graph struct {
	// links holds the listed ones, then each default one that a path has taken.
	links  []Link
	byEnds map[int]LinkID
	// listed holds the links that leave each site, by rising destination.
	listed   [][]LinkID
	fallback catalog.Route
	zones    []*Zone
	trees    map[origin]tree
}

// New returns the graph of some links, of which no two have the same ends.
// The fallback, if Connected, joins every pair that they leave out.
func New(sites int, links []Link, fallback catalog.Route) *Graph {
	g := &Graph{links: links, byEnds: make(map[int]LinkID, len(links)), listed: make([][]LinkID, sites), fallback: fallback, trees: map[origin]tree{}}
	for id, link := range links {
		g.byEnds[g.ends(link.From, link.To)] = LinkID(id)
		g.listed[link.From] = append(g.listed[link.From], LinkID(id))
	}
	for _, leaving := range g.listed {
		slices.SortFunc(leaving, func(a, b LinkID) int { return int(links[a].To - links[b].To) })
	}
	return g
}

func (g *Graph) ends(from, to catalog.SiteID) int { return int(from)*len(g.listed) + int(to) }

// Link returns a link of some path.
func (g *Graph) Link(id LinkID) *Link { return &g.links[id] }

// Zone returns the zone of some sites, or nil for nil. Equal sets give the same zone.
func (g *Graph) Zone(sites bitset.Set[catalog.SiteID]) *Zone {
	if sites == nil {
		return nil
	}
	for _, zone := range g.zones {
		if zone.sites.SubsetOf(sites) && sites.SubsetOf(zone.sites) {
			return zone
		}
	}
	g.zones = append(g.zones, &Zone{sites})
	return g.zones[len(g.zones)-1]
}

// Neighbours yields, in rising order, the sites that a site has a link to.
func (g *Graph) Neighbours(from catalog.SiteID) iter.Seq2[catalog.SiteID, *catalog.Route] {
	return func(yield func(catalog.SiteID, *catalog.Route) bool) {
		next := catalog.SiteID(0)
		defaults := func(until catalog.SiteID) bool {
			for ; g.fallback.Connected && next < until; next++ {
				if next != from && !yield(next, &g.fallback) {
					return false
				}
			}
			next = until + 1
			return true
		}
		for _, id := range g.listed[from] {
			if link := &g.links[id]; !defaults(link.To) || link.Connected && !yield(link.To, &link.Route) {
				return
			}
		}
		defaults(catalog.SiteID(len(g.listed)))
	}
}

// IsDefault reports whether a link from Neighbours is the fallback.
func (g *Graph) IsDefault(link *catalog.Route) bool { return link == &g.fallback }

// direct returns the link between two sites, listed or not.
func (g *Graph) direct(from, to catalog.SiteID) *catalog.Route {
	if id, listed := g.byEnds[g.ends(from, to)]; listed {
		return &g.links[id].Route
	}
	return &g.fallback
}

// numbered returns the number of the link between two linked sites.
func (g *Graph) numbered(from, to catalog.SiteID) LinkID {
	id, known := g.byEnds[g.ends(from, to)]
	if !known {
		id = LinkID(len(g.links))
		g.links, g.byEnds[g.ends(from, to)] = append(g.links, Link{from, to, g.fallback}), id
	}
	return id
}
