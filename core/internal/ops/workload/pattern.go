package workload

import (
	"cmp"
	"slices"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// pattern is a join of leaves that several queries have.
type pattern struct {
	uses []*use
	// queries holds the positions of those that have a use.
	queries bitset.Set[int]
	// partial is set when all those queries also have a larger pattern in common.
	partial bool
}

// A join of n tables can have 2^n parts, so only some patterns of each size are followed further, in some of their places.
const (
	patternsPerQuery = 8
	usesPerQuery     = 8
)

// findPatterns grows the patterns that two queries or more have, one leaf at a time. It stops early once the meter is exhausted.
func findPatterns(queries []*query, m *meter) []*pattern {
	var level patternIndex
	for _, q := range queries {
		for _, r := range q.regions {
			for i, l := range r.leaves {
				if l.kind == algebra.Inner && l.shareable && !r.spare.has(i) {
					level.add(r, 1<<i, m)
				}
			}
		}
	}
	var found []*pattern
	for len(level.patterns) > 0 {
		frequent := level.frequent(len(queries))
		found, level = append(found, frequent...), patternIndex{}
		for _, p := range frequent {
			if !m.exhausted() {
				level.grow(p, m)
			}
		}
	}
	return found
}

// patternIndex collects the patterns of one size.
type patternIndex struct {
	patterns []*pattern
	byText   map[string]*pattern
	byPlace  map[place]*pattern
}

type place struct {
	region *region
	leaves leafSet
}

// labelSteps prices the labelling of one leaf or condition.
const labelSteps = 100

func (x *patternIndex) add(r *region, leaves leafSet, m *meter) *pattern {
	if p := x.byPlace[place{r, leaves}]; p != nil {
		return p
	} else if x.byText == nil {
		x.byText, x.byPlace = map[string]*pattern{}, map[place]*pattern{}
	}
	u := newUse(r, leaves)
	m.spend(int64(labelSteps*u.rounds*(leaves.len()+len(u.links)+len(u.filters)) + len(r.conditions)))
	text := u.text(u.links)
	p := x.byText[text]
	if p == nil {
		p = &pattern{}
		x.byText[text], x.patterns = p, append(x.patterns, p)
	}
	// Uses arrive query by query.
	if count := len(p.uses); count < usesPerQuery || p.uses[count-usesPerQuery].query() != r.query {
		p.uses = append(p.uses, u)
	}
	x.byPlace[place{r, leaves}] = p
	p.queries.Add(r.query.position)
	return p
}

// grow adds the patterns that have one leaf more than p.
func (x *patternIndex) grow(p *pattern, m *meter) {
	var larger []*pattern
	for _, u := range p.uses {
		for i := range u.region.neighbours(u.leaves).all() {
			if !m.exhausted() {
				larger = append(larger, x.add(u.region, u.leaves.with(i), m))
			}
		}
	}
	p.partial = slices.ContainsFunc(larger, func(other *pattern) bool { return p.queries.SubsetOf(other.queries) })
}

// neighbours returns the leaves that a candidate could join to the given ones.
func (r *region) neighbours(leaves leafSet) (found leafSet) {
	var linked leafSet
	for _, c := range r.conditions {
		if c.link && c.reads&leaves != 0 {
			linked |= c.reads
		}
	}
	for i, l := range r.leaves {
		if l.shareable && (l.kind == algebra.Inner && linked.has(i) || l.needs != 0 && l.needs.within(leaves)) {
			found = found.with(i)
		}
	}
	return found &^ leaves
}

// frequent returns the patterns that the most queries have, and some for each query that has any in common with another.
func (x *patternIndex) frequent(queries int) []*pattern {
	slices.SortStableFunc(x.patterns, func(a, b *pattern) int { return cmp.Compare(b.queries.Len(), a.queries.Len()) })
	admit := quota(queries, patternsPerQuery)
	return slices.DeleteFunc(x.patterns, func(p *pattern) bool { return p.queries.Len() < 2 || !needsEveryLeaf(p.uses) || !admit(p.queries) })
}

// quota returns a test that passes a set of queries while any of them has been in fewer than most sets that passed.
func quota(queries, most int) func(bitset.Set[int]) bool {
	passed := make([]int, queries)
	return func(set bitset.Set[int]) bool {
		members := slices.Collect(set.All())
		if all(members, func(q int) bool { return passed[q] >= most }) {
			return false
		}
		for _, q := range members {
			passed[q]++
		}
		return true
	}
}
