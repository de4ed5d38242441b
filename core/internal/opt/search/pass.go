package search

import (
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

// candidate is all that a pass keeps of a partial plan: its top expression, the
// site that runs it, and the indexes of its inputs in pass.points.
type candidate struct {
	group, expr, left, right, site int32
}

type (
	point = pareto.Point[candidate]
	front = pareto.Front[candidate]
)

// winnerSet is the front of one group at one site.
type winnerSet struct {
	// first and end enclose it in pass.points.
	first, end int32
	// lowerBound is the least of its points' lower bounds.
	lowerBound cost.Vector
}

func (w *winnerSet) size() int { return int(w.end - w.first) }

// pass finds the winners of every group by dynamic programming. Once its buffers
// have grown it allocates nothing, but to fill a cache.
type pass struct {
	placement
	budget  *budget
	buffers *buffers
	order   pareto.Order
	// pruner is nil when there are no known plans to prune against.
	pruner *pruner
	pins   []pin
	// factorPerLevel allows the whole factor anew in each group, by resetting its winners' lower bounds
	// to their costs. Errors may then compound, but fronts stay small however deep the tree.
	factorPerLevel bool

	// points holds those of all winners, and winners has a slot per group and site.
	points  []point
	winners []winnerSet
	// feasible tells whether a group has a winner at any site.
	feasible []bool

	// made holds the current group's front at each site, madeBounds their lower bounds, and enforced the winners being found.
	made       []front
	madeBounds []cost.Vector
	enforced   front
	// open indexes the sites at which the current group is worth making.
	open []int
	// lefts and rights list the points being paired.
	lefts, rights []int32

	// keys is nil in a pass that does not use the cache.
	keys *cacheKeys
	// toCache holds the group being stored.
	toCache []cachedPoint
}

// newPass takes over the buffers of the pass before it.
func newPass(p placement, budget *budget, buffers *buffers) (*pass, error) {
	if err := budget.checkMemory(p.bytes() + bytesOf[winnerSet](p.slots())); err != nil {
		return nil, err
	}
	winners := buffers.winners.take(p.slots())[:p.slots()]
	clear(winners)
	return &pass{
		placement: p, budget: budget, buffers: buffers, points: buffers.points,
		winners: winners, feasible: make([]bool, len(p.groups)),
		made: make([]front, p.model.Sites()), madeBounds: make([]cost.Vector, p.model.Sites()),
	}, nil
}

// run returns the front of the result at the client. It is valid until the next call.
func (p *pass) run(order pareto.Order, pruner *pruner) (front, error) {
	p.order, p.pruner = order, pruner
	p.points, p.feasible[noGroup] = append(p.points[:0], point{}), true
	for siteIndex := range p.sites {
		p.winners[p.slot(noGroup, siteIndex)] = winnerSet{end: 1}
	}
	// Pruned and pinned winners depend on the rest of the query, so they are not cached.
	p.keys = nil
	if pruner == nil && len(p.pins) == 0 {
		p.keys = p.cacheKeys(&p.order, p.factorPerLevel)
	}
	for id := int32(noGroup + 1); id <= p.root(); id++ {
		var err error
		if p.keys.caches(id) {
			err = p.optimizeCached(id)
		} else {
			err = p.optimizeGroup(id)
		}
		if err != nil {
			return nil, err
		}
	}
	return p.enforced, nil
}

// optimizeGroup finds a group's winners at every site. The root's are required only at the client, and stay in enforced.
func (p *pass) optimizeGroup(id int32) error {
	if err := p.makeGroup(id); err != nil {
		return err
	}
	p.applyPin(id)
	for _, site := range p.origins(&p.groups[id]) {
		p.madeBounds[site] = p.made[site].LowerBound()
	}
	if id == p.root() {
		return p.enforceAt(&p.groups[id], p.model.Client(), nil)
	}
	return p.enforce(id)
}

// makeGroup fills made from the group's expressions.
func (p *pass) makeGroup(id int32) error {
	g := &p.groups[id]
	for _, site := range p.origins(g) {
		p.made[site] = p.made[site][:0]
	}
	if g.replicas() != nil {
		return p.makeAtReplicas(id)
	}
	p.open = p.open[:0]
	for siteIndex := range p.sites {
		if p.pruner == nil || p.pruner.keepsSlot(p.slot(id, siteIndex)) {
			p.open = append(p.open, siteIndex)
		}
	}
	for i := g.first; i < g.end && len(p.open) > 0; i++ {
		if expr := p.exprs[i]; p.feasible[expr.left] && p.feasible[expr.right] && !p.inputsExceedBest(expr) {
			if err := p.optimizeExpression(id, i); err != nil {
				return err
			}
		}
	}
	return p.budget.spend(int64(len(p.sites) + int(g.end-g.first)*len(p.open)))
}

// inputsExceedBest is the short cut for one objective. It reports whether an expression's
// inputs alone cost more, at every site, than the best plan so far.
func (p *pass) inputsExceedBest(expr expression) bool {
	dimension, sole := p.order.Sole()
	if !sole || expr.fetch != 0 {
		return false
	}
	for _, siteIndex := range p.open {
		left, right := &p.winners[p.slot(expr.left, siteIndex)], &p.winners[p.slot(expr.right, siteIndex)]
		best := p.made[p.sites[siteIndex]]
		if len(best) == 0 || !pareto.Less(best[0].Cost[dimension], cost.Beside(&left.lowerBound, &right.lowerBound, dimension)) {
			return false
		}
	}
	return true
}

func (p *pass) makeAtReplicas(id int32) error {
	g := &p.groups[id]
	for i := g.first; i < g.end; i++ {
		demand, _ := p.demand(g, p.exprs[i])
		for _, site := range g.replicas() {
			made := point{Value: candidate{group: id, expr: i, site: int32(site)}}
			p.localCost(&made.Cost, g, p.exprs[i], &demand, site)
			made.LowerBound = made.Cost
			p.made[site].Add(&p.order, &made)
		}
	}
	return p.budget.spend(int64(len(g.replicas())))
}

// optimizeExpression offers the candidates of one expression, at every open site.
func (p *pass) optimizeExpression(id, i int32) error {
	g, expr := &p.groups[id], p.exprs[i]
	demand, _ := p.demand(g, expr)
	var own, lowerBound cost.Vector
	for _, siteIndex := range p.open {
		other := p.rightSiteIndex(expr, siteIndex)
		if other < 0 {
			continue
		}
		left, right := &p.winners[p.slot(expr.left, siteIndex)], &p.winners[p.slot(expr.right, other)]
		if left.first == left.end || right.first == right.end {
			continue
		}
		site := p.sites[siteIndex]
		p.localCost(&own, g, expr, &demand, site)
		// Most expressions lose even with the best of all their inputs' winners, and need no closer look.
		cost.Combine(&lowerBound, &left.lowerBound, &right.lowerBound, &own)
		if p.prunes(site, p.slot(id, siteIndex), &lowerBound) {
			continue
		}
		if err := p.combineInputs(candidate{group: id, expr: i, site: int32(site)}, siteIndex, left, right, &own); err != nil {
			return err
		}
	}
	return nil
}

// prunes reports whether nothing that costs lowerBound or more is worth offering to a made front.
func (p *pass) prunes(site catalog.SiteID, slot int, lowerBound *cost.Vector) bool {
	return p.made[site].Absorbs(&p.order, lowerBound) || p.pruner != nil && !p.pruner.keepsMade(slot, lowerBound)
}

// combineInputs offers each winner of one input with each winner of the other.
func (p *pass) combineInputs(c candidate, siteIndex int, left, right *winnerSet, own *cost.Vector) error {
	site, slot, offer := catalog.SiteID(c.site), p.slot(c.group, siteIndex), point{Value: c}
	lefts := p.unpruned(p.lefts[:0], left, right, own, site, slot)
	rights := p.unpruned(p.rights[:0], right, left, own, site, slot)
	made := &p.made[site]
	p.lefts, p.rights = lefts, rights
	for _, l := range lefts {
		for _, r := range rights {
			a, b := &p.points[l], &p.points[r]
			cost.Combine(&offer.LowerBound, &a.LowerBound, &b.LowerBound, own)
			if p.pruner == nil || p.pruner.keepsMade(slot, &offer.LowerBound) {
				cost.Combine(&offer.Cost, &a.Cost, &b.Cost, own)
				offer.Value.left, offer.Value.right = l, r
				made.Add(&p.order, &offer)
			}
		}
		if err := p.budget.spend(offerSteps(len(rights), *made)); err != nil {
			return err
		}
	}
	return p.budget.spend(int64(left.size() + right.size()))
}

// unpruned appends the winners that stand a chance with the best of their partners.
func (p *pass) unpruned(points []int32, w, partners *winnerSet, own *cost.Vector, site catalog.SiteID, slot int) []int32 {
	// With one point on either side, the test has been made or would only repeat the offer.
	all := w.size() == 1 || partners.size() == 1
	var lowerBound cost.Vector
	for i := w.first; i < w.end; i++ {
		if !all {
			cost.Combine(&lowerBound, &p.points[i].LowerBound, &partners.lowerBound, own)
		}
		if all || !p.prunes(site, slot, &lowerBound) {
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
