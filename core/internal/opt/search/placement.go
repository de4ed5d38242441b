package search

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
)

// placement is a space with the sites that may host its operators.
type placement struct {
	*space
	model *cost.Model
	hosts []catalog.SiteID
	// coordinated is the problem's.
	coordinated bool
	// recall is nil without a store.
	recall *recall
}

// slot indexes tables that have an entry per group and host.
func (p *placement) slot(group int32, host int) int { return int(group)*len(p.hosts) + host }

func (p *placement) slots() int { return len(p.groups) * len(p.hosts) }

// origins returns the sites at which a group may be made.
func (p *placement) origins(g *group) []catalog.SiteID {
	if replicas := g.replicas(); replicas != nil {
		return replicas
	}
	return p.hosts
}

// run sets v to what a step of the group costs at a site, beyond its inputs.
func (p *placement) run(v *cost.Vector, g *group, st step, d *cost.Demand, site catalog.SiteID) {
	p.model.Run(v, d, g.flow.Runs, site)
	if st.fetch != 0 {
		f := &p.fetches[st.fetch-1]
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

// rightHost returns the host at which a step needs its right input, or -1 if the step cannot run at the given one.
func (p *placement) rightHost(st step, host int) int {
	if st.fetch == 0 && !p.coordinated {
		return host
	}
	return p.restrictedRightHost(st, host)
}

func (p *placement) restrictedRightHost(st step, host int) int {
	at := p.hosts[host]
	if p.coordinated && at != p.model.Client() && (st.atClient || st.fetch != 0) {
		return -1
	} else if st.fetch == 0 {
		return host
	}
	f := &p.fetches[st.fetch-1]
	if f.from == at || !p.connects(at, f.from, f.keysConfined) || !p.connects(f.from, at, p.groups[st.right].confined) {
		return -1
	}
	return slices.Index(p.hosts, f.from)
}
