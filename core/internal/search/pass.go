package search

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/cost"
	"github.com/planfront/planfront/core/internal/pareto"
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

// placement is a space with the sites that may host its operators.
type placement struct {
	*space
	model *cost.Model
	hosts []catalog.SiteID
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

func (p *placement) run(v *cost.Vector, g *group, d *cost.Demand, site catalog.SiteID) {
	p.model.Run(v, d, g.flow.Runs, site)
	if g.share != 1 {
		cost.Share(v, g.share)
	}
}

// transfer sets v to the cost of moving a group, and reports whether it may move.
func (p *placement) transfer(v *cost.Vector, g *group, from, to catalog.SiteID) bool {
	if g.stays && from != to {
		return false
	}
	p.model.Transfer(v, &g.flow, from, to)
	if g.share != 1 {
		cost.Share(v, g.share)
	}
	return true
}

// pass computes the fronts of every group. Once its buffers have grown it allocates nothing.
type pass struct {
	placement
	meter *meter
	order pareto.Order
	// pruner is nil when there are no known plans to prune against.
	pruner *pruner
	pins   []pin

	// store holds the points of all deliveries, and deliveries has a slot per group and host.
	store      []point
	deliveries []delivery
	// delivered tells whether a group has a point at any host.
	delivered []bool

	// made holds the current group's front at each site, and inbox the one being delivered.
	made  []front
	inbox front
	// open lists the hosts at which the current group is worth making.
	open []int
}

func newPass(p placement, m *meter) (*pass, error) {
	if err := m.hold(p.bytes() + bytesOf[delivery](p.slots())); err != nil {
		return nil, err
	}
	return &pass{
		placement: p, meter: m,
		deliveries: make([]delivery, p.slots()), delivered: make([]bool, len(p.groups)), made: make([]front, p.model.Sites()),
	}, nil
}

// solve returns the front of the result at the client. It is valid until the next call.
func (p *pass) solve(order pareto.Order, pruner *pruner) (front, error) {
	p.order, p.pruner = order, pruner
	p.store, p.delivered[nothing] = append(p.store[:0], point{}), true
	for host := range p.hosts {
		p.deliveries[p.slot(nothing, host)] = delivery{end: 1}
	}
	for id := int32(nothing + 1); ; id++ {
		if err := p.makeGroup(id); err != nil {
			return nil, err
		}
		p.applyPin(id)
		if id == p.root() {
			err := p.collect(&p.groups[id], p.model.Client())
			return p.inbox, err
		}
		if err := p.deliver(id); err != nil {
			return nil, err
		}
	}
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
		if st := p.steps[i]; p.delivered[st.left] && p.delivered[st.right] {
			if err := p.takeStep(id, i); err != nil {
				return err
			}
		}
	}
	return p.meter.spend(int64(len(p.hosts)))
}

func (p *pass) makeAtReplicas(id int32) error {
	g := &p.groups[id]
	for i := g.first; i < g.end; i++ {
		demand, _ := p.work(g, p.steps[i])
		for _, site := range g.replicas() {
			made := point{Value: choice{group: id, step: i, site: int32(site)}}
			p.run(&made.Cost, g, &demand, site)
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
		left, right := &p.deliveries[p.slot(st.left, host)], &p.deliveries[p.slot(st.right, host)]
		if left.first == left.end || right.first == right.end {
			continue
		}
		site := p.hosts[host]
		p.run(&own, g, &demand, site)
		// Most steps lose even with the best of all their inputs' points, and need no closer look.
		cost.Combine(&floor, &left.floor, &right.floor, &own)
		if better := p.made[site].Covering(&p.order, &floor); better != nil {
			better.Floor.Lower(&floor)
			continue
		}
		if p.pruner != nil && !p.pruner.worthMade(p.slot(id, host), &floor) {
			continue
		}
		if err := p.pairUp(choice{group: id, step: i, site: int32(site)}, host, left, right, &own); err != nil {
			return err
		}
	}
	return p.meter.spend(int64(len(p.open)))
}

// pairUp offers each point of one delivery with each point of another.
func (p *pass) pairUp(c choice, host int, left, right *delivery, own *cost.Vector) error {
	made, slot, offer := &p.made[c.site], p.slot(c.group, host), point{Value: c}
	for l := left.first; l < left.end; l++ {
		for r := right.first; r < right.end; r++ {
			a, b := &p.store[l], &p.store[r]
			cost.Combine(&offer.Floor, &a.Floor, &b.Floor, own)
			if p.pruner == nil || p.pruner.worthMade(slot, &offer.Floor) {
				cost.Combine(&offer.Cost, &a.Cost, &b.Cost, own)
				offer.Value.left, offer.Value.right = l, r
				made.Add(&p.order, &offer)
			}
		}
		if err := p.meter.spend(offerSteps(int(right.end-right.first), *made)); err != nil {
			return err
		}
	}
	return nil
}

// offerSteps is the price of offering points to a front.
func offerSteps(points int, to front) int64 {
	const comparisonsPerStep = 16
	return int64(points * (1 + len(to)/comparisonsPerStep))
}

// deliver moves the group's made fronts to every host, and stores the outcome.
func (p *pass) deliver(id int32) error {
	g, before := &p.groups[id], len(p.store)
	p.delivered[id] = false
	if !slices.ContainsFunc(p.origins(g), func(site catalog.SiteID) bool { return len(p.made[site]) > 0 }) {
		return nil
	}
	for host, site := range p.hosts {
		if err := p.collect(g, site); err != nil {
			return err
		}
		if err := p.reserve(len(p.inbox)); err != nil {
			return err
		}
		slot := p.slot(id, host)
		d := &p.deliveries[slot]
		d.first, d.floor = int32(len(p.store)), pareto.Unreached()
		for i := range p.inbox {
			if arrived := &p.inbox[i]; p.pruner == nil || p.pruner.worthDelivered(slot, &arrived.Floor) {
				p.store = append(p.store, *arrived)
				d.floor.Lower(&arrived.Floor)
			}
		}
		d.end = int32(len(p.store))
	}
	p.delivered[id] = len(p.store) > before
	return nil
}

// collect fills inbox with the group's front at a site, from wherever it was made.
func (p *pass) collect(g *group, to catalog.SiteID) error {
	p.inbox = p.inbox[:0]
	var transfer cost.Vector
	var steps int64
	for _, from := range p.origins(g) {
		made := p.made[from]
		if len(made) == 0 || !p.transfer(&transfer, g, from, to) {
			continue
		}
		for i := range made {
			offer := point{Value: made[i].Value}
			cost.Then(&offer.Cost, &made[i].Cost, &transfer)
			cost.Then(&offer.Floor, &made[i].Floor, &transfer)
			p.inbox.Add(&p.order, &offer)
		}
		steps += offerSteps(len(made), p.inbox)
	}
	return p.meter.spend(steps)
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
	p.store = append(make([]point, 0, capacity), p.store...)
	return nil
}
