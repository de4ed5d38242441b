package search

import (
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

// choice is all that a pass keeps of a partial plan: its last step, where that
// ran, and the places of its inputs in the store.
type choice struct {
	group, step, left, right, site int32
}

type (
	point = pareto.Point[choice]
	front = pareto.Front[choice]
)

// delivery is the front of one group at one host.
type delivery struct {
	// first and end enclose its points in the store.
	first, end int32
	// floor is the least of their floors.
	floor cost.Vector
}

func (d *delivery) size() int { return int(d.end - d.first) }

// pass computes the fronts of every group. Once its buffers have grown it allocates nothing, but to fill a store.
type pass struct {
	placement
	meter  *meter
	spares *spares
	order  pareto.Order
	// pruner is nil when there are no known plans to prune against.
	pruner *pruner
	pins   []pin
	// forgetful drops the floors at each delivery. Errors may then compound, but fronts stay small however deep the tree.
	forgetful bool

	// store holds the points of all deliveries, and deliveries has a slot per group and host.
	store      []point
	deliveries []delivery
	// delivered tells whether a group has a point at any host.
	delivered []bool

	// made holds the current group's front at each site, and inbox the one being delivered.
	made       []front
	madeFloors []cost.Vector
	inbox      front
	// open lists the hosts at which the current group is worth making.
	open []int
	// lefts and rights list the points being paired.
	lefts, rights []int32

	// keys is nil in a pass that does not use the store.
	keys *subqueries
	// kept holds the group being stored.
	kept []keptPoint
}

// newPass takes over the buffers of the pass before it.
func newPass(p placement, m *meter, spares *spares) (*pass, error) {
	if err := m.hold(p.bytes() + bytesOf[delivery](p.slots())); err != nil {
		return nil, err
	}
	deliveries := spares.deliveries.take(p.slots())[:p.slots()]
	clear(deliveries)
	return &pass{
		placement: p, meter: m, spares: spares, store: spares.store,
		deliveries: deliveries, delivered: make([]bool, len(p.groups)),
		made: make([]front, p.model.Sites()), madeFloors: make([]cost.Vector, p.model.Sites()),
	}, nil
}

// solve returns the front of the result at the client. It is valid until the next call.
func (p *pass) solve(order pareto.Order, pruner *pruner) (front, error) {
	p.order, p.pruner = order, pruner
	p.store, p.delivered[nothing] = append(p.store[:0], point{}), true
	for host := range p.hosts {
		p.deliveries[p.slot(nothing, host)] = delivery{end: 1}
	}
	// Pruned and pinned fronts depend on the rest of the query.
	if p.keys = nil; p.recall != nil && pruner == nil && len(p.pins) == 0 {
		p.keys = p.subqueries(order, p.forgetful)
	}
	for id := int32(nothing + 1); id <= p.root(); id++ {
		var err error
		if p.keys.keeps(id) {
			err = p.recallGroup(id)
		} else {
			err = p.fill(id)
		}
		if err != nil {
			return nil, err
		}
	}
	return p.inbox, nil
}

// fill makes a group and delivers it: to every host or, if it is the root, to the inbox at the client.
func (p *pass) fill(id int32) error {
	if err := p.makeGroup(id); err != nil {
		return err
	}
	p.applyPin(id)
	for _, site := range p.origins(&p.groups[id]) {
		p.madeFloors[site] = p.made[site].Floor()
	}
	if id == p.root() {
		return p.collect(&p.groups[id], p.model.Client(), nil)
	}
	return p.deliver(id)
}

// makeGroup fills made.
func (p *pass) makeGroup(id int32) error {
	g := &p.groups[id]
	for _, site := range p.origins(g) {
		p.made[site] = p.made[site][:0]
	}
	if g.replicas() != nil {
		return p.makeAtReplicas(id)
	}
	p.open = p.open[:0]
	for host := range p.hosts {
		if p.pruner == nil || p.pruner.worthMaking(p.slot(id, host)) {
			p.open = append(p.open, host)
		}
	}
	for i := g.first; i < g.end && len(p.open) > 0; i++ {
		if st := p.steps[i]; p.delivered[st.left] && p.delivered[st.right] && !p.lostAlready(st) {
			if err := p.takeStep(id, i); err != nil {
				return err
			}
		}
	}
	return p.meter.spend(int64(len(p.hosts) + int(g.end-g.first)*len(p.open)))
}

// lostAlready is the short cut for one objective. It reports whether a step's
// inputs alone cost more, at every host, than the best plan so far.
func (p *pass) lostAlready(st step) bool {
	dimension, sole := p.order.Sole()
	if !sole || st.fetch != 0 {
		return false
	}
	for _, host := range p.open {
		left, right := &p.deliveries[p.slot(st.left, host)], &p.deliveries[p.slot(st.right, host)]
		best := p.made[p.hosts[host]]
		if len(best) == 0 || !pareto.Less(best[0].Cost[dimension], cost.Beside(&left.floor, &right.floor, dimension)) {
			return false
		}
	}
	return true
}

func (p *pass) makeAtReplicas(id int32) error {
	g := &p.groups[id]
	for i := g.first; i < g.end; i++ {
		demand, _ := p.work(g, p.steps[i])
		for _, site := range g.replicas() {
			made := point{Value: choice{group: id, step: i, site: int32(site)}}
			p.run(&made.Cost, g, p.steps[i], &demand, site)
			made.Floor = made.Cost
			p.made[site].Add(&p.order, &made)
		}
	}
	return p.meter.spend(int64(len(g.replicas())))
}

// takeStep offers every plan that ends in one step, at every open host.
func (p *pass) takeStep(id, i int32) error {
	g, st := &p.groups[id], p.steps[i]
	demand, _ := p.work(g, st)
	var own, floor cost.Vector
	for _, host := range p.open {
		other := p.rightHost(st, host)
		if other < 0 {
			continue
		}
		left, right := &p.deliveries[p.slot(st.left, host)], &p.deliveries[p.slot(st.right, other)]
		if left.first == left.end || right.first == right.end {
			continue
		}
		site := p.hosts[host]
		p.run(&own, g, st, &demand, site)
		// Most steps lose even with the best of all their inputs' points, and need no closer look.
		cost.Combine(&floor, &left.floor, &right.floor, &own)
		if p.dismisses(site, p.slot(id, host), &floor) {
			continue
		}
		if err := p.pairUp(choice{group: id, step: i, site: int32(site)}, host, left, right, &own); err != nil {
			return err
		}
	}
	return nil
}

// dismisses reports whether nothing that costs floor or more is worth offering to a made front.
func (p *pass) dismisses(site catalog.SiteID, slot int, floor *cost.Vector) bool {
	return p.made[site].Absorbs(&p.order, floor) || p.pruner != nil && !p.pruner.worthMade(slot, floor)
}

// pairUp offers each point of one delivery with each point of another.
func (p *pass) pairUp(c choice, host int, left, right *delivery, own *cost.Vector) error {
	site, slot, offer := catalog.SiteID(c.site), p.slot(c.group, host), point{Value: c}
	lefts := p.promising(p.lefts[:0], left, right, own, site, slot)
	rights := p.promising(p.rights[:0], right, left, own, site, slot)
	made := &p.made[site]
	p.lefts, p.rights = lefts, rights
	for _, l := range lefts {
		for _, r := range rights {
			a, b := &p.store[l], &p.store[r]
			cost.Combine(&offer.Floor, &a.Floor, &b.Floor, own)
			if p.pruner == nil || p.pruner.worthMade(slot, &offer.Floor) {
				cost.Combine(&offer.Cost, &a.Cost, &b.Cost, own)
				offer.Value.left, offer.Value.right = l, r
				made.Add(&p.order, &offer)
			}
		}
		if err := p.meter.spend(offerSteps(len(rights), *made)); err != nil {
			return err
		}
	}
	return p.meter.spend(int64(left.size() + right.size()))
}

// promising appends the points of a delivery that stand a chance with the best of their partners.
func (p *pass) promising(points []int32, d, partners *delivery, own *cost.Vector, site catalog.SiteID, slot int) []int32 {
	// With one point on either side, the test has been made or would only repeat the offer.
	all := d.size() == 1 || partners.size() == 1
	var floor cost.Vector
	for i := d.first; i < d.end; i++ {
		if !all {
			cost.Combine(&floor, &p.store[i].Floor, &partners.floor, own)
		}
		if all || !p.dismisses(site, slot, &floor) {
			points = append(points, i)
		}
	}
	return points
}

// offerSteps is the price of offering points to a front.
func offerSteps(points int, to front) int64 {
	const comparisonsPerStep = 16
	return int64(points * (1 + len(to)/comparisonsPerStep))
}
