package search

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

// deliver moves the group's made fronts to every host, and stores the outcome.
func (p *pass) deliver(id int32) error {
	g, before := &p.groups[id], len(p.store)
	p.delivered[id] = false
	if !slices.ContainsFunc(p.origins(g), func(site catalog.SiteID) bool { return len(p.made[site]) > 0 }) {
		return nil
	}
	for host, site := range p.hosts {
		slot := p.slot(id, host)
		var rest *remainder
		if p.pruner != nil {
			rest = &p.pruner.delivered[slot]
		}
		if err := p.collect(g, site, rest); err != nil {
			return err
		}
		for i := 0; p.forgetful && i < len(p.inbox); i++ {
			p.inbox[i].Floor = p.inbox[i].Cost
		}
		if err := p.shelve(slot); err != nil {
			return err
		}
	}
	p.delivered[id] = len(p.store) > before
	return nil
}

// shelve makes the inbox the delivery of a slot.
func (p *pass) shelve(slot int) error {
	if err := p.reserve(len(p.inbox)); err != nil {
		return err
	}
	first := len(p.store)
	p.store = append(p.store, p.inbox...)
	p.deliveries[slot] = delivery{first: int32(first), end: int32(len(p.store)), floor: p.inbox.Floor()}
	return nil
}

// collect fills inbox with the group's front at a site, from wherever it was
// made. Rest is what remains of a plan from there, or nil to prune nothing.
func (p *pass) collect(g *group, to catalog.SiteID, rest *remainder) error {
	p.inbox = p.inbox[:0]
	origins := p.origins(g)
	// What was made on the spot is a front already, and beats most of what comes from elsewhere.
	if slices.Contains(origins, to) {
		for i := range p.made[to] {
			if local := &p.made[to][i]; rest == nil || p.pruner.worthPart(rest, &local.Floor) {
				p.inbox = append(p.inbox, *local)
			}
		}
	}
	steps := int64(len(p.inbox))
	var transfer cost.Vector
	dimension, sole := p.order.Sole()
	for _, from := range origins {
		if from == to || len(p.made[from]) == 0 {
			continue
		}
		// With one objective, most plans have lost before they set out, and nearly all the rest once they arrive.
		lost := func(extra float64) bool {
			return sole && len(p.inbox) > 0 && pareto.Less(p.inbox[0].Cost[dimension], p.madeFloors[from][dimension]+extra)
		}
		if lost(0) || !p.transfer(&transfer, g, from, to) {
			continue
		}
		if steps++; !lost(transfer[dimension]) {
			steps += p.receive(from, &transfer, rest) - 1
		}
	}
	return p.meter.spend(steps)
}

// receive offers the inbox the front made at another site, and returns the steps taken.
func (p *pass) receive(from catalog.SiteID, transfer *cost.Vector, rest *remainder) int64 {
	made := p.made[from]
	var offer point
	if len(made) > 1 {
		cost.Then(&offer.Floor, &p.madeFloors[from], transfer)
		if p.inbox.Absorbs(&p.order, &offer.Floor) || rest != nil && !p.pruner.worthPart(rest, &offer.Floor) {
			return 1
		}
	}
	for i := range made {
		if cost.Then(&offer.Floor, &made[i].Floor, transfer); rest == nil || p.pruner.worthPart(rest, &offer.Floor) {
			cost.Then(&offer.Cost, &made[i].Cost, transfer)
			offer.Value = made[i].Value
			p.inbox.Add(&p.order, &offer)
		}
	}
	return offerSteps(len(made), p.inbox)
}

// reserve makes room in the store, if the memory limit allows.
func (p *pass) reserve(points int) error {
	if len(p.store)+points <= cap(p.store) {
		return nil
	}
	capacity := max(2*(len(p.store)+points), min(p.slots(), 1024))
	// The old store lives on while it is copied.
	bytes := p.bytes() + bytesOf[delivery](p.slots()) + bytesOf[point](cap(p.store)+capacity)
	if p.pruner != nil {
		bytes += boundsBytes(p.slots())
	}
	if err := p.meter.hold(bytes); err != nil {
		return err
	}
	p.store = append(p.spares.store.take(capacity), p.store...)
	return nil
}
