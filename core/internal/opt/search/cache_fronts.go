package search

import (
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/pareto"
	"github.com/planfront/planfront/core/internal/warp"
)

// cachedPoint is a winner, free of its place in any one memo or pass.
type cachedPoint struct {
	cost, lowerBound cost.Vector
	// siteIndex is where it is delivered, and site where it is made.
	siteIndex, site int32
	// expr counts from the group's first, and left and right from the first winners of its inputs.
	expr, left, right int32
}

// cachedBound is the least that a group can cost when it is made at a site, and when it is delivered there.
type cachedBound struct {
	made, delivered cost.Vector
}

// cacheKeys gives the keys of a memo's groups in one setting.
type cacheKeys struct {
	*memo
	setting warp.Digest
	digests []warp.Digest
	// sources says where each group so far has come from.
	sources []source
}

// source is zero for a group that is not cached, or that this search had cached already.
type source uint8

const (
	computed source = 1 + iota
	earlierSearch
)

// cacheKeys returns the keys of the winners in a pass or, for a nil order, of the lower bounds. It is nil without a store.
func (p *placement) cacheKeys(order *pareto.Order, factorPerLevel bool) *cacheKeys {
	if p.cache == nil {
		return nil
	}
	setting := warp.KeyOf("setting", p.cache.network, p.sites, order, factorPerLevel).Digest()
	return &cacheKeys{p.memo, setting, p.digests(), make([]source, len(p.groups))}
}

// caches reports whether a group is worth keeping. Scans are as quickly worked
// out as looked up, and the root is delivered like no other group.
func (k *cacheKeys) caches(id int32) bool {
	return k != nil && id != k.root() && k.groups[id].replicas() == nil
}

func (k *cacheKeys) key(id int32) warp.Digest { return k.setting.Then(k.digests[id]) }

// reused reports whether an earlier search supplied a group.
func (k *cacheKeys) reused(id int32) bool { return k != nil && k.sources[id] == earlierSearch }

// findCached looks a group up, unless it is made from a computed one: inputs are stored first, so it would not be there.
func findCached[T any](k *cacheKeys, records *warp.Records[T], id int32) (record warp.Record[T], found bool) {
	if g := &k.groups[id]; g.first < g.end && k.sources[k.exprs[g.first].left] != computed && k.sources[k.exprs[g.first].right] != computed {
		record, found = records.Find(k.key(id))
	}
	if !found {
		k.sources[id] = computed
	} else if record.Earlier {
		k.sources[id] = earlierSearch
	}
	return record, found
}

// optimizeCached is optimizeGroup through the store.
func (p *pass) optimizeCached(id int32) error {
	record, found := findCached(p.keys, p.cache.fronts, id)
	// Where the budget would end inside the group, only working it out tells which limit is met first.
	if found && record.Steps <= p.budget.left() {
		if record.Earlier {
			p.cache.reusedFronts++
			p.cache.reusedSteps += record.Steps
		}
		return p.unpackWinners(id, record)
	}
	before, first := p.budget.spent, len(p.points)
	if err := p.optimizeGroup(id); err != nil {
		return err
	}
	p.toCache, p.keys.sources[id] = p.toCache[:0], computed
	if len(p.points) > first {
		p.packWinners(id)
	}
	p.cache.fronts.Add(p.keys.key(id), p.toCache, p.budget.spent-before)
	return nil
}

// firstPoint returns the index in points of a feasible group's first winner.
func (p *pass) firstPoint(id int32) int32 { return p.winners[p.slot(id, 0)].first }

// packWinners fills toCache with the group's winners.
func (p *pass) packWinners(id int32) {
	for siteIndex := range p.sites {
		w := &p.winners[p.slot(id, siteIndex)]
		for i := w.first; i < w.end; i++ {
			pt := &p.points[i]
			c, expr := pt.Value, p.exprs[pt.Value.expr]
			p.toCache = append(p.toCache, cachedPoint{
				cost: pt.Cost, lowerBound: pt.LowerBound, siteIndex: int32(siteIndex), site: c.site,
				expr: c.expr - p.groups[id].first, left: c.left - p.firstPoint(expr.left), right: c.right - p.firstPoint(expr.right),
			})
		}
	}
}

// unpackWinners undoes packWinners. It reserves memory just as enforce does, so that the same limits stop both.
func (p *pass) unpackWinners(id int32, record warp.Record[cachedPoint]) error {
	rest := record.Items
	p.feasible[id] = len(rest) > 0
	for siteIndex := range p.sites {
		for p.enforced = p.enforced[:0]; len(rest) > 0 && int(rest[0].siteIndex) == siteIndex; rest = rest[1:] {
			k := &rest[0]
			c := candidate{group: id, expr: p.groups[id].first + k.expr, site: k.site}
			c.left, c.right = p.firstPoint(p.exprs[c.expr].left)+k.left, p.firstPoint(p.exprs[c.expr].right)+k.right
			p.enforced = append(p.enforced, point{Cost: k.cost, LowerBound: k.lowerBound, Value: c})
		}
		if err := p.saveWinners(p.slot(id, siteIndex)); err != nil {
			return err
		}
	}
	return p.budget.spend(record.Steps)
}

// bottomUpCached is bottomUp through the store.
func (b *boundsBuilder) bottomUpCached(keys *cacheKeys, id int32) {
	made, parts := b.made[b.slot(id, 0):], b.parts[b.slot(id, 0):]
	if record, found := findCached(keys, b.cache.bounds, id); found {
		for siteIndex := range record.Items {
			made[siteIndex].after, parts[siteIndex] = record.Items[siteIndex].made, record.Items[siteIndex].delivered
		}
		if record.Earlier {
			b.cache.reusedSteps += record.Steps
		}
		return
	}
	b.bottomUp(id)
	b.toCache = b.toCache[:0]
	for siteIndex := range b.sites {
		b.toCache = append(b.toCache, cachedBound{made[siteIndex].after, parts[siteIndex]})
	}
	b.cache.bounds.Add(keys.key(id), b.toCache, b.bottomUpSteps(id))
}
