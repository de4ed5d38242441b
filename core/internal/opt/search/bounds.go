package search

import (
	"math"
	"slices"

	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

// remainder is the least that the rest of a plan adds to one of its parts. Each
// objective is minimized on its own, so no real plan need be this good.
type remainder struct {
	// after is what runs beside or above the part; its latency is only what runs above.
	after cost.Vector
	// wait is the latency that the other branches cause, however quick the part.
	wait float64
}

func unreachedRemainder() remainder {
	return remainder{after: pareto.Unreached(), wait: pareto.Unreached()[0]}
}

// whole sets v to the least cost of a plan that has a part of the given cost.
func (r *remainder) whole(v, part *cost.Vector) {
	cost.Then(v, part, &r.after)
	if v[cost.Latency] < r.wait {
		v[cost.Latency] = r.wait
	}
}

// lower considers that the part may be followed by own, next to a sibling, and then by above.
func (r *remainder) lower(sibling, own *cost.Vector, above *remainder) {
	var after cost.Vector
	cost.Then(&after, own, &above.after)
	latency := after[cost.Latency]
	cost.Then(&after, &after, sibling)
	wait := after[cost.Latency]
	if wait < above.wait {
		wait = above.wait
	}
	if wait < r.wait {
		r.wait = wait
	}
	after[cost.Latency] = latency
	r.after.Lower(&after)
}

// bounds holds, per group and host, lower bounds on the plans that use it.
type bounds struct {
	// made and delivered are the remainders after the group is made at the host or delivered to it.
	made, delivered []remainder
	// least is the least cost of a plan that makes the group at the host.
	least []cost.Vector
}

func boundsBytes(slots int) int64 { return bytesOf[remainder](2*slots) + bytesOf[cost.Vector](slots) }

// newBounds sweeps the space twice: up for the least cost of each part, then down for the remainders.
// It goes no further down from what the pruner discards, so later pruners must have no smaller factor.
func newBounds(p *placement, pruner *pruner, m *meter) (*bounds, error) {
	if err := m.hold(p.bytes() + bytesOf[delivery](p.slots()) + boundsBytes(p.slots())); err != nil {
		return nil, err
	}
	s := sweep{placement: p, pruner: pruner, parts: make([]cost.Vector, p.slots()), madeAt: make([]cost.Vector, p.model.Sites())}
	// Going down, a group's part costs are last needed before its least costs are known.
	s.bounds = &bounds{made: make([]remainder, p.slots()), delivered: make([]remainder, p.slots()), least: s.parts}
	for host, site := range p.hosts {
		s.likePrevious = append(s.likePrevious, host > 0 && p.model.Alike(site, p.hosts[host-1]))
	}
	for slot := range s.delivered {
		s.delivered[slot] = unreachedRemainder()
	}
	keys := p.subqueries()
	for id := int32(nothing + 1); id <= p.root(); id++ {
		if keys.keeps(id) {
			s.recallUp(keys, id)
		} else {
			s.up(id)
		}
		if err := m.spend(s.sweepSteps(id)); err != nil {
			return nil, err
		}
	}
	for id := p.root(); id > nothing; id-- {
		if err := m.spend(s.down(id)); err != nil {
			return nil, err
		}
	}
	return s.bounds, nil
}

type sweep struct {
	*placement
	*bounds
	pruner *pruner
	// likePrevious marks the hosts at which work costs what it does at the one before.
	likePrevious []bool
	// open lists the hosts at which the current group is worth making.
	open []int
	// parts holds the least cost of each group delivered to each host.
	parts []cost.Vector
	// madeAt holds the least cost of the current group at each site.
	madeAt []cost.Vector
	// kept holds the group being stored.
	kept []keptFloor
}

func (s *sweep) sweepSteps(id int32) int64 {
	g := &s.groups[id]
	return int64((int(g.end-g.first)+len(s.hosts))*len(s.hosts)+1) / 2
}

func (s *sweep) up(id int32) {
	g := &s.groups[id]
	origins := s.origins(g)
	for _, site := range origins {
		s.madeAt[site] = pareto.Unreached()
	}
	var own, v cost.Vector
	for _, st := range s.steps[g.first:g.end] {
		demand, _ := s.work(g, st)
		if g.replicas() != nil {
			for _, site := range origins {
				s.run(&own, g, st, &demand, site)
				s.madeAt[site].Lower(&own)
			}
			continue
		}
		lefts, rights := s.parts[s.slot(st.left, 0):], s.parts[s.slot(st.right, 0):]
		for host, site := range s.hosts {
			if st.fetch != 0 || !s.likePrevious[host] {
				s.run(&own, g, st, &demand, site)
			}
			if other := s.rightHost(st, host); other >= 0 {
				cost.Combine(&v, &lefts[host], &rights[other], &own)
				s.madeAt[site].Lower(&v)
			}
		}
	}
	for host, to := range s.hosts {
		// The way down needs this cost before it knows the remainder that belongs here.
		s.made[s.slot(id, host)].after = s.madeAt[to]
		part := &s.parts[s.slot(id, host)]
		*part = pareto.Unreached()
		for _, from := range origins {
			if s.transfer(&v, g, from, to) {
				cost.Then(&v, &v, &s.madeAt[from])
				part.Lower(&v)
			}
		}
	}
}

// down returns the steps that it took.
func (s *sweep) down(id int32) int64 {
	g := &s.groups[id]
	if g.replicas() != nil {
		return 0
	}
	s.open = s.open[:0]
	used := id == s.root() || slices.ContainsFunc(s.delivered[s.slot(id, 0):s.slot(id+1, 0)], func(r remainder) bool { return !math.IsInf(r.wait, 0) })
	for host := range s.hosts {
		slot := s.slot(id, host)
		made := s.made[slot].after
		if s.made[slot] = unreachedRemainder(); used {
			s.made[slot] = s.afterMaking(id, host)
		}
		if s.made[slot].whole(&s.least[slot], &made); used && s.pruner.worth(&s.least[slot]) {
			s.open = append(s.open, host)
		} else {
			s.least[slot] = pareto.Unreached()
		}
	}
	var own cost.Vector
	for i := g.first; i < g.end && len(s.open) > 0; i++ {
		st := s.steps[i]
		demand, _ := s.work(g, st)
		for _, host := range s.open {
			if other := s.rightHost(st, host); other >= 0 {
				left, right, above := s.slot(st.left, host), s.slot(st.right, other), &s.made[s.slot(id, host)]
				s.run(&own, g, st, &demand, s.hosts[host])
				s.delivered[left].lower(&s.parts[right], &own, above)
				s.delivered[right].lower(&s.parts[left], &own, above)
			}
		}
	}
	return int64((int(g.end-g.first)+len(s.hosts))*len(s.open) + len(s.hosts))
}

// afterMaking returns the remainder of a group made at a host, from those of its deliveries.
func (s *sweep) afterMaking(id int32, host int) remainder {
	g, r := &s.groups[id], unreachedRemainder()
	var transfer, none cost.Vector
	if id == s.root() {
		if s.transfer(&transfer, g, s.hosts[host], s.model.Client()) {
			return remainder{after: transfer}
		}
		return r
	}
	for other, to := range s.hosts {
		if s.transfer(&transfer, g, s.hosts[host], to) {
			r.lower(&none, &transfer, &s.delivered[s.slot(id, other)])
		}
	}
	return r
}

// pruner discards the parts that can only lead to plans which a known one covers.
type pruner struct {
	*bounds
	order pareto.Order
	known pareto.Front[*Path]
}

func (p *pruner) worthMaking(slot int) bool {
	return !math.IsInf(p.least[slot][cost.Latency], 0) && p.worth(&p.least[slot])
}

func (p *pruner) worthMade(slot int, part *cost.Vector) bool { return p.worthPart(&p.made[slot], part) }

func (p *pruner) worthPart(rest *remainder, part *cost.Vector) bool {
	var whole cost.Vector
	rest.whole(&whole, part)
	return p.worth(&whole)
}

func (p *pruner) worth(whole *cost.Vector) bool { return p.known.Covering(&p.order, whole) == nil }
