package search

import (
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/warp"
)

// keptPoint is a point of a delivery, free of its place in any one space or pass.
type keptPoint struct {
	cost, floor cost.Vector
	// host has the delivery, and site made the point.
	host, site int32
	// step counts from the group's first, and left and right from the first points of that step's inputs.
	step, left, right int32
}

// keptFloor is the least that a group can cost when it is made at a host, and when it is delivered there.
type keptFloor struct {
	made, delivered cost.Vector
}

// subqueries gives the keys of a space's groups in one setting.
type subqueries struct {
	*space
	setting warp.Digest
	digests []warp.Digest
	// sources says where each group so far has come from.
	sources []source
}

type source uint8

const (
	// unkept groups are always worked out, and novel ones had to be.
	unkept source = iota
	novel
	thisSearch
	earlierSearch
)

// subqueries returns the keys of what depends on the groups, the sites and some more. It is nil without a store.
func (p *placement) subqueries(more ...any) *subqueries {
	if p.recall == nil {
		return nil
	}
	return &subqueries{p.space, warp.KeyOf("setting", p.recall.network, p.hosts, more).Digest(), p.digests(), make([]source, len(p.groups))}
}

// keeps reports whether a group is worth keeping. Scans are as quickly worked
// out as looked up, and the root is delivered like no other group.
func (q *subqueries) keeps(id int32) bool {
	return q != nil && id != q.root() && q.groups[id].replicas() == nil
}

func (q *subqueries) key(id int32) warp.Digest { return q.setting.Then(q.digests[id]) }

// reused reports whether an earlier search supplied a group.
func (q *subqueries) reused(id int32) bool { return q != nil && q.sources[id] == earlierSearch }

// find looks a group up, unless it is made from a novel one: inputs are stored first, so it would not be there.
func find[T any](q *subqueries, ledger *warp.Ledger[T], id int32) (record warp.Record[T], found bool) {
	if g := &q.groups[id]; g.first < g.end && q.sources[q.steps[g.first].left] != novel && q.sources[q.steps[g.first].right] != novel {
		record, found = ledger.Find(q.key(id))
	}
	switch {
	case record.Earlier:
		q.sources[id] = earlierSearch
	case found:
		q.sources[id] = thisSearch
	default:
		q.sources[id] = novel
	}
	return record, found
}

// recallGroup is fill by way of the store.
func (p *pass) recallGroup(id int32) error {
	record, found := find(p.keys, p.recall.fronts, id)
	// Where the budget would end inside the group, only working it out tells which limit is met first.
	if found && record.Steps <= p.meter.left() {
		if record.Earlier {
			p.recall.reusedFronts++
			p.recall.reusedSteps += record.Steps
		}
		return p.restore(id, record)
	}
	before, first := p.meter.steps, len(p.store)
	if err := p.fill(id); err != nil {
		return err
	}
	if p.kept, p.keys.sources[id] = p.kept[:0], novel; len(p.store) > first {
		p.relocate(id)
	}
	p.recall.fronts.Add(p.keys.key(id), p.kept, p.meter.steps-before)
	return nil
}

// firstPoint returns the place in the store of a delivered group's first point.
func (p *pass) firstPoint(id int32) int32 { return p.deliveries[p.slot(id, 0)].first }

// relocate fills kept with the group's deliveries.
func (p *pass) relocate(id int32) {
	for host := range p.hosts {
		d := &p.deliveries[p.slot(id, host)]
		for i := d.first; i < d.end; i++ {
			pt := &p.store[i]
			c, st := pt.Value, p.steps[pt.Value.step]
			p.kept = append(p.kept, keptPoint{
				cost: pt.Cost, floor: pt.Floor, host: int32(host), site: c.site,
				step: c.step - p.groups[id].first, left: c.left - p.firstPoint(st.left), right: c.right - p.firstPoint(st.right),
			})
		}
	}
}

// restore undoes relocate. It reserves memory just as deliver does, so that the same limits stop both.
func (p *pass) restore(id int32, record warp.Record[keptPoint]) error {
	rest := record.Items
	p.delivered[id] = len(rest) > 0
	for host := range p.hosts {
		for p.inbox = p.inbox[:0]; len(rest) > 0 && int(rest[0].host) == host; rest = rest[1:] {
			k := &rest[0]
			c := choice{group: id, step: p.groups[id].first + k.step, site: k.site}
			c.left, c.right = p.firstPoint(p.steps[c.step].left)+k.left, p.firstPoint(p.steps[c.step].right)+k.right
			p.inbox = append(p.inbox, point{Cost: k.cost, Floor: k.floor, Value: c})
		}
		if err := p.shelve(p.slot(id, host)); err != nil {
			return err
		}
	}
	return p.meter.spend(record.Steps)
}

// recallUp is up by way of the store.
func (s *sweep) recallUp(keys *subqueries, id int32) {
	made, parts := s.made[s.slot(id, 0):], s.parts[s.slot(id, 0):]
	if record, found := find(keys, s.recall.floors, id); found {
		for host := range record.Items {
			made[host].after, parts[host] = record.Items[host].made, record.Items[host].delivered
		}
		if record.Earlier {
			s.recall.reusedSteps += record.Steps
		}
		return
	}
	s.up(id)
	s.kept = s.kept[:0]
	for host := range s.hosts {
		s.kept = append(s.kept, keptFloor{made[host].after, parts[host]})
	}
	s.recall.floors.Add(keys.key(id), s.kept, s.sweepSteps(id))
}
