package job

import (
	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/catalog/routing"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
	"github.com/planfront/planfront/core/internal/opt/search"
)

// siteMap leads from the sites that a query was planned on to the whole grid.
type siteMap struct {
	graph *routing.Graph
	// nodes is indexed by site, and firsts, which are the representatives, by node.
	nodes, firsts []grid.Node
}

func newSiteMap(planned *catalog.Network, g *grid.Grid, firsts []grid.Node) siteMap {
	m := siteMap{graph: g.Graph, firsts: firsts}
	for n, site := range g.Sites {
		if len(m.nodes) < len(planned.Sites) && planned.Sites[len(m.nodes)].Name == site.Name {
			m.nodes = append(m.nodes, grid.Node(n))
		}
	}
	return m
}

// zone returns the nodes that are like some sites in what they may hold.
func (m *siteMap) zone(sites search.Sites) *routing.Zone {
	if sites == nil {
		return nil
	}
	allowed, nodes := bitset.Set[grid.Node]{}, bitset.Set[grid.Node]{}
	for site := range sites.All() {
		allowed.Add(m.firsts[m.nodes[site]])
	}
	for n, first := range m.firsts {
		if allowed.Has(first) {
			nodes.Add(grid.Node(n))
		}
	}
	return m.graph.Zone(nodes)
}
