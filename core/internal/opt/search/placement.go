package search

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
)

// placement is a memo with the sites that may run its operators.
type placement struct {
	*memo
	model *cost.Model
	// sites are the values of the physical property. A siteIndex is a place among them.
	sites []catalog.SiteID
	// coordinated is the problem's.
	coordinated bool
	// cache is nil without a store.
	cache *cache
}

// slot indexes tables that have an entry per group and site.
func (p *placement) slot(group int32, siteIndex int) int { return int(group)*len(p.sites) + siteIndex }

func (p *placement) slots() int { return len(p.groups) * len(p.sites) }

// origins returns the sites at which a group may be made.
func (p *placement) origins(g *group) []catalog.SiteID {
	if replicas := g.replicas(); replicas != nil {
		return replicas
	}
	return p.sites
}

// localCost sets v to what an expression of the group costs at a site, beyond its inputs.
func (p *placement) localCost(v *cost.Vector, g *group, expr expression, d *cost.Demand, site catalog.SiteID) {
	p.model.Run(v, d, g.flow.Runs, site)
	if expr.fetch != 0 {
		f := &p.fetches[expr.fetch-1]
		p.model.AddFetch(v, &f.Fetch, site, f.from)
	}
	if g.share != 1 {
		cost.Share(v, g.share)
	}
}

// transfer sets v to the cost of moving a group, and reports whether it may move.
func (p *placement) transfer(v *cost.Vector, g *group, from, to catalog.SiteID) bool {
	if from != to && (g.stays || !p.connects(from, to, g.confined) || p.coordinated && to != p.model.Client()) {
		return false
	}
	if g == &p.groups[p.root()] {
		p.model.Deliver(v, &g.flow, from)
	} else {
		p.model.Transfer(v, &g.flow, from, to)
	}
	if g.share != 1 {
		cost.Share(v, g.share)
	}
	return true
}

// connects reports whether values that are confined to some sites can go from one site to another.
func (p *placement) connects(from, to catalog.SiteID, confined Sites) bool {
	route := p.model.Route(from, to)
	if !route.Connected || !Allows(confined, to) {
		return false
	}
	for _, via := range route.Via {
		if p.coordinated || !Allows(confined, via) {
			return false
		}
	}
	return true
}

// rightSiteIndex returns where an expression requires its right input, or -1 if it cannot run at the given site.
func (p *placement) rightSiteIndex(expr expression, siteIndex int) int {
	if expr.fetch|int32(expr.runsAt) == 0 && !p.coordinated {
		return siteIndex
	}
	return p.restrictedRightSiteIndex(expr, siteIndex)
}

func (p *placement) restrictedRightSiteIndex(expr expression, siteIndex int) int {
	at := p.sites[siteIndex]
	if expr.runsAt != 0 && !p.restrictions[expr.runsAt-1].Has(at) {
		return -1
	}
	if p.coordinated && at != p.model.Client() && (expr.atClient || expr.fetch != 0) {
		return -1
	} else if expr.fetch == 0 {
		return siteIndex
	}
	f := &p.fetches[expr.fetch-1]
	if f.from == at || !p.connects(at, f.from, f.keysConfined) || !p.connects(f.from, at, p.groups[expr.right].confined) {
		return -1
	}
	return slices.Index(p.sites, f.from)
}

func (s *searcher) place(memo *memo, sites []catalog.SiteID) placement {
	return placement{memo: memo, model: s.problem.Model, sites: sites, coordinated: s.problem.Coordinated, cache: s.cache}
}
