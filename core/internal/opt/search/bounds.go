package search

import (
	"math"
	"slices"

	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

// remainder is a lower bound on what the rest of a plan adds to one of its parts.
// Each objective is minimized on its own, so no real plan need be this good.
type remainder struct {
	// after is what runs beside or above the part; its latency is only what runs above.
	after cost.Vector
	// wait is the latency that the other branches cause, however quick the part.
	wait float64
}

func unreachedRemainder() remainder {
	return remainder{after: pareto.Unreached(), wait: pareto.Unreached()[0]}
}

// total sets v to the least cost of a plan that has a part of the given cost.
func (r *remainder) total(v, part *cost.Vector) {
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

// lowerBounds holds, per group and site, lower bounds on the plans that use it.
type lowerBounds struct {
	// made and delivered are the remainders after the group is made at the site or delivered to it.
	made, delivered []remainder
	// least is the least cost of a plan that makes the group at the site.
	least []cost.Vector
}

func boundsBytes(slots int) int64 { return bytesOf[remainder](2*slots) + bytesOf[cost.Vector](slots) }

// newLowerBounds sweeps the memo twice: up for the least cost of each part, then down for the remainders.
// It goes no further down from what the pruner discards, so later pruners must have no smaller factor.
func newLowerBounds(p *placement, pruner *pruner, budget *budget) (*lowerBounds, error) {
	if err := budget.checkMemory(p.bytes() + bytesOf[winnerSet](p.slots()) + boundsBytes(p.slots())); err != nil {
		return nil, err
	}
	b := boundsBuilder{placement: p, pruner: pruner, parts: make([]cost.Vector, p.slots()), madeAt: make([]cost.Vector, p.model.Sites())}
	// least overwrites parts: going down, a group's consumers have read its entries by the time that they are set.
	b.lowerBounds = &lowerBounds{made: make([]remainder, p.slots()), delivered: make([]remainder, p.slots()), least: b.parts}
	for siteIndex, site := range p.sites {
		b.likePrevious = append(b.likePrevious, siteIndex > 0 && p.model.Alike(site, p.sites[siteIndex-1]))
	}
	for slot := range b.delivered {
		b.delivered[slot] = unreachedRemainder()
	}
	keys := p.cacheKeys(nil, false)
	for id := int32(noGroup + 1); id <= p.root(); id++ {
		if keys.caches(id) {
			b.bottomUpCached(keys, id)
		} else {
			b.bottomUp(id)
		}
		if err := budget.spend(b.bottomUpSteps(id)); err != nil {
			return nil, err
		}
	}
	for id := p.root(); id > noGroup; id-- {
		if err := budget.spend(b.topDown(id)); err != nil {
			return nil, err
		}
	}
	return b.lowerBounds, nil
}

type boundsBuilder struct {
	*placement
	*lowerBounds
	pruner *pruner
	// likePrevious marks the sites at which work costs what it does at the one before.
	likePrevious []bool
	// open indexes the sites at which the current group is worth making.
	open []int
	// parts holds the least cost of each group delivered to each site.
	parts []cost.Vector
	// madeAt holds the least cost of the current group at each site.
	madeAt []cost.Vector
	// toCache holds the group being stored.
	toCache []cachedBound
}

func (b *boundsBuilder) bottomUpSteps(id int32) int64 {
	g := &b.groups[id]
	return int64((int(g.end-g.first)+len(b.sites))*len(b.sites)+1) / 2
}

// bottomUp finds the least cost of a group, as made at each site and as delivered there.
func (b *boundsBuilder) bottomUp(id int32) {
	g := &b.groups[id]
	origins := b.origins(g)
	for _, site := range origins {
		b.madeAt[site] = pareto.Unreached()
	}
	var own, v cost.Vector
	for _, expr := range b.exprs[g.first:g.end] {
		demand, _ := b.demand(g, expr)
		if g.replicas() != nil {
			for _, site := range origins {
				b.localCost(&own, g, expr, &demand, site)
				b.madeAt[site].Lower(&own)
			}
			continue
		}
		lefts, rights := b.parts[b.slot(expr.left, 0):], b.parts[b.slot(expr.right, 0):]
		for siteIndex, site := range b.sites {
			if expr.fetch != 0 || !b.likePrevious[siteIndex] {
				b.localCost(&own, g, expr, &demand, site)
			}
			if other := b.rightSiteIndex(expr, siteIndex); other >= 0 {
				cost.Combine(&v, &lefts[siteIndex], &rights[other], &own)
				b.madeAt[site].Lower(&v)
			}
		}
	}
	for siteIndex, to := range b.sites {
		// The slot holds this cost for topDown, which puts the remainder in its place.
		b.made[b.slot(id, siteIndex)].after = b.madeAt[to]
		part := &b.parts[b.slot(id, siteIndex)]
		*part = pareto.Unreached()
		for _, from := range origins {
			if b.transfer(&v, g, from, to) {
				cost.Then(&v, &v, &b.madeAt[from])
				part.Lower(&v)
			}
		}
	}
}

// topDown bounds the plans that make a group, hands its inputs their remainders, and returns the steps taken.
func (b *boundsBuilder) topDown(id int32) int64 {
	g := &b.groups[id]
	if g.replicas() != nil {
		return 0
	}
	b.open = b.open[:0]
	used := id == b.root() || slices.ContainsFunc(b.delivered[b.slot(id, 0):b.slot(id+1, 0)], func(r remainder) bool { return !math.IsInf(r.wait, 0) })
	for siteIndex := range b.sites {
		slot := b.slot(id, siteIndex)
		made := b.made[slot].after
		b.made[slot] = unreachedRemainder()
		if used {
			b.made[slot] = b.afterMaking(id, siteIndex)
		}
		b.made[slot].total(&b.least[slot], &made)
		if used && b.pruner.keeps(&b.least[slot]) {
			b.open = append(b.open, siteIndex)
		} else {
			b.least[slot] = pareto.Unreached()
		}
	}
	var own cost.Vector
	for i := g.first; i < g.end && len(b.open) > 0; i++ {
		expr := b.exprs[i]
		demand, _ := b.demand(g, expr)
		for _, siteIndex := range b.open {
			if other := b.rightSiteIndex(expr, siteIndex); other >= 0 {
				left, right, above := b.slot(expr.left, siteIndex), b.slot(expr.right, other), &b.made[b.slot(id, siteIndex)]
				b.localCost(&own, g, expr, &demand, b.sites[siteIndex])
				b.delivered[left].lower(&b.parts[right], &own, above)
				b.delivered[right].lower(&b.parts[left], &own, above)
			}
		}
	}
	return int64((int(g.end-g.first)+len(b.sites))*len(b.open) + len(b.sites))
}

// afterMaking returns the remainder of a group made at a site, from those of the sites that it may be delivered to.
func (b *boundsBuilder) afterMaking(id int32, siteIndex int) remainder {
	g, r := &b.groups[id], unreachedRemainder()
	var transfer, none cost.Vector
	if id == b.root() {
		if b.transfer(&transfer, g, b.sites[siteIndex], b.model.Client()) {
			return remainder{after: transfer}
		}
		return r
	}
	for other, to := range b.sites {
		if b.transfer(&transfer, g, b.sites[siteIndex], to) {
			r.lower(&none, &transfer, &b.delivered[b.slot(id, other)])
		}
	}
	return r
}

// pruner is branch and bound for fronts: it discards the parts that can only lead to plans which a known one covers.
type pruner struct {
	*lowerBounds
	order       pareto.Order
	upperBounds pareto.Front[*Path]
}

func (p *pruner) keepsSlot(slot int) bool {
	return !math.IsInf(p.least[slot][cost.Latency], 0) && p.keeps(&p.least[slot])
}

func (p *pruner) keepsMade(slot int, part *cost.Vector) bool { return p.keepsPart(&p.made[slot], part) }

func (p *pruner) keepsPart(rest *remainder, part *cost.Vector) bool {
	var whole cost.Vector
	rest.total(&whole, part)
	return p.keeps(&whole)
}

func (p *pruner) keeps(whole *cost.Vector) bool {
	return p.upperBounds.Covering(&p.order, whole) == nil
}
