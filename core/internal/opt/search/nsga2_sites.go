package search

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

// anywhere is the wish of a group that goes wherever its consumer does.
const anywhere catalog.SiteID = -1

// siter gives each group of one join order the site and the step that its gene
// wishes for. Where a constraint forbids that, it backs up and takes the next
// that works, so a genome is repaired rather than lost.
type siter struct {
	placement
	genes  []gene
	wishes []catalog.SiteID
	// store holds what has been made, and made its place there by group and site: zero if untried, negative if impossible.
	store []point
	made  []int32
	spent int64
}

func newSiter(p placement, genes []gene) *siter {
	s := &siter{
		placement: p, genes: genes, wishes: make([]catalog.SiteID, len(p.groups)),
		store: make([]point, 1, len(p.groups)), made: make([]int32, len(p.groups)*p.model.Sites()),
	}
	const slotsPerStep = 32
	s.wishes[nothing], s.spent = anywhere, int64(len(s.made)/slotsPerStep)
	for id := int32(nothing + 1); id <= p.root(); id++ {
		s.wishes[id] = s.wish(id)
	}
	return s
}

func (s *siter) wish(id int32) catalog.SiteID {
	g, site := &s.groups[id], int(s.genes[id].site)
	if g.replicas() != nil || site >= wishes {
		origins := s.origins(g)
		return origins[site%len(origins)]
	}
	st := s.steps[s.wishedStep(id)]
	larger, smaller := st.right, st.left
	if smaller == nothing {
		smaller = larger
	} else if pareto.Less(s.groups[larger].flow.TotalBytes(), s.groups[smaller].flow.TotalBytes()) {
		larger, smaller = smaller, larger
	}
	switch {
	case site == withConsumer:
		return anywhere
	case st.fetch != 0:
		return s.wishes[st.left]
	case s.groups[st.right].variant == indexed:
		return s.wishes[st.right]
	case site == withLargerInput:
		return s.wishes[larger]
	}
	return s.wishes[smaller]
}

func (s *siter) wishedStep(id int32) int32 {
	g := &s.groups[id]
	if way := s.genes[id].way; way != 0 {
		return g.first + int32(way)%(g.end-g.first)
	}
	plain := func(st step) bool { return st.fetch == 0 && s.groups[st.right].variant != indexed }
	return g.first + int32(max(0, slices.IndexFunc(s.steps[g.first:g.end], plain)))
}

// deliver returns a plan for a group with its cost on reaching a site, and whether there is one.
func (s *siter) deliver(id int32, to catalog.SiteID) (arrival, bool) {
	if id == nothing {
		return arrival{}, true
	}
	origins, wish := s.origins(&s.groups[id]), s.wishes[id]
	local := slices.Contains(origins, to)
	if local && (wish == anywhere || s.genes[id].site == withConsumer) {
		wish = to
	}
	a, ok := s.deliverFrom(id, wish, to)
	if !ok && local {
		a, ok = s.deliverFrom(id, to, to)
	}
	for i := 0; !ok && i < len(origins); i++ {
		a, ok = s.deliverFrom(id, origins[i], to)
	}
	return a, ok
}

// arrival is a stored plan with its cost up to some site.
type arrival struct {
	stored int32
	cost   cost.Vector
}

func (s *siter) deliverFrom(id int32, from, to catalog.SiteID) (a arrival, ok bool) {
	s.spent++
	g := &s.groups[id]
	if from == anywhere || !slices.Contains(s.origins(g), from) || !s.transfer(&a.cost, g, from, to) {
		return a, false
	}
	slots := s.slotsOf(id)
	// A stage runs once, at the first site that works.
	if slots[from] == 0 && (!g.node.Shared || slices.Max(slots) <= 0) {
		slots[from] = s.makeAt(id, from)
	}
	if a.stored = slots[from]; a.stored <= 0 {
		return a, false
	}
	cost.Then(&a.cost, &s.store[a.stored].Cost, &a.cost)
	return a, true
}

func (s *siter) slotsOf(id int32) []int32 { return s.made[int(id)*s.model.Sites():][:s.model.Sites()] }

// makeAt stores a plan that makes a group at a site, and returns its place or -1.
func (s *siter) makeAt(id int32, site catalog.SiteID) int32 {
	const stepWork = 8
	g, wished := &s.groups[id], s.wishedStep(id)
	for turn := range g.end - g.first {
		s.spent += stepWork
		i := g.first + (wished-g.first+turn)%(g.end-g.first)
		st, rightSite := s.steps[i], site
		if g.replicas() == nil {
			host := s.rightHost(st, slices.Index(s.hosts, site))
			if host < 0 {
				continue
			}
			rightSite = s.hosts[host]
		}
		// The right input goes first, as an index that is not at the site rules a step out at once.
		right, ok := s.deliver(st.right, rightSite)
		if !ok {
			continue
		}
		left, ok := s.deliver(st.left, site)
		if !ok {
			continue
		}
		made := point{Value: choice{group: id, step: i, left: left.stored, right: right.stored, site: int32(site)}}
		demand, _ := s.work(g, st)
		s.run(&made.Cost, g, st, &demand, site)
		cost.Combine(&made.Cost, &left.cost, &right.cost, &made.Cost)
		s.store = append(s.store, made)
		return int32(len(s.store) - 1)
	}
	return -1
}

// placedGroups counts the groups that were made at some site.
func (s *siter) placedGroups() int {
	placed := 0
	for id := range int32(len(s.groups)) {
		if slices.Max(s.slotsOf(id)) > 0 {
			placed++
		}
	}
	return placed
}

func (s *siter) plan(a arrival) *Path {
	x := extractor{pass: &pass{placement: s.placement, store: s.store}, built: map[choice]*Path{}}
	return x.plan(s.store[a.stored].Value)
}
