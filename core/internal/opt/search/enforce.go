package search

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

// enforce is the enforcer of the site property. It finds a group's winners at every
// site, among the candidates that are made there or are transferred from elsewhere.
func (p *pass) enforce(id int32) error {
	g, before := &p.groups[id], len(p.points)
	p.feasible[id] = false
	if !slices.ContainsFunc(p.origins(g), func(site catalog.SiteID) bool { return len(p.made[site]) > 0 }) {
		return nil
	}
	for siteIndex, site := range p.sites {
		slot := p.slot(id, siteIndex)
		var rest *remainder
		if p.pruner != nil {
			rest = &p.pruner.delivered[slot]
		}
		if err := p.enforceAt(g, site, rest); err != nil {
			return err
		}
		for i := 0; p.factorPerLevel && i < len(p.enforced); i++ {
			p.enforced[i].LowerBound = p.enforced[i].Cost
		}
		if err := p.saveWinners(slot); err != nil {
			return err
		}
	}
	p.feasible[id] = len(p.points) > before
	return nil
}

// saveWinners keeps the enforced front as the winners of a slot.
func (p *pass) saveWinners(slot int) error {
	if err := p.reserve(len(p.enforced)); err != nil {
		return err
	}
	first := len(p.points)
	p.points = append(p.points, p.enforced...)
	p.winners[slot] = winnerSet{first: int32(first), end: int32(len(p.points)), lowerBound: p.enforced.LowerBound()}
	return nil
}

// enforceAt sets enforced to the group's front at a site, from wherever it was
// made. Rest is what remains of a plan from there, or nil to prune nothing.
func (p *pass) enforceAt(g *group, to catalog.SiteID, rest *remainder) error {
	p.enforced = p.enforced[:0]
	origins := p.origins(g)
	// What was made on the spot is a front already, and beats most of what comes from elsewhere.
	if slices.Contains(origins, to) {
		for i := range p.made[to] {
			if local := &p.made[to][i]; rest == nil || p.pruner.keepsPart(rest, &local.LowerBound) {
				p.enforced = append(p.enforced, *local)
			}
		}
	}
	steps := int64(len(p.enforced))
	var transfer cost.Vector
	dimension, sole := p.order.Sole()
	for _, from := range origins {
		if from == to || len(p.made[from]) == 0 {
			continue
		}
		// With one objective, most candidates lose before their transfer is priced, and nearly all the rest with it.
		lost := func(extra float64) bool {
			return sole && len(p.enforced) > 0 && pareto.Less(p.enforced[0].Cost[dimension], p.madeBounds[from][dimension]+extra)
		}
		if lost(0) || !p.transfer(&transfer, g, from, to) {
			continue
		}
		if lost(transfer[dimension]) {
			steps++
		} else {
			steps += p.offerTransfers(from, &transfer, rest)
		}
	}
	return p.budget.spend(steps)
}

// offerTransfers offers enforced the candidates made at another site, and returns the steps taken.
func (p *pass) offerTransfers(from catalog.SiteID, transfer *cost.Vector, rest *remainder) int64 {
	made := p.made[from]
	var offer point
	if len(made) > 1 {
		cost.Then(&offer.LowerBound, &p.madeBounds[from], transfer)
		if p.enforced.Absorbs(&p.order, &offer.LowerBound) || rest != nil && !p.pruner.keepsPart(rest, &offer.LowerBound) {
			return 1
		}
	}
	for i := range made {
		cost.Then(&offer.LowerBound, &made[i].LowerBound, transfer)
		if rest == nil || p.pruner.keepsPart(rest, &offer.LowerBound) {
			cost.Then(&offer.Cost, &made[i].Cost, transfer)
			offer.Value = made[i].Value
			p.enforced.Add(&p.order, &offer)
		}
	}
	return offerSteps(len(made), p.enforced)
}

// reserve makes room for more points, if the memory limit allows.
func (p *pass) reserve(points int) error {
	if len(p.points)+points <= cap(p.points) {
		return nil
	}
	capacity := max(2*(len(p.points)+points), min(p.slots(), 1024))
	// The old points live on while they are copied.
	bytes := p.bytes() + bytesOf[winnerSet](p.slots()) + bytesOf[point](cap(p.points)+capacity)
	if p.pruner != nil {
		bytes += boundsBytes(p.slots())
	}
	if err := p.budget.checkMemory(bytes); err != nil {
		return err
	}
	p.points = append(p.buffers.points.take(capacity), p.points...)
	return nil
}
