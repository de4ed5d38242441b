package sim

import (
	"github.com/planfront/planfront/core/internal/catalog/routing"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

// batch is a message on a channel.
type batch struct {
	*channel
	// sender carries the epoch.
	sender, receiver *attempt
	number           int
	rows             []Row
}

func (s *simulation) running(a *attempt) bool { return !a.ended && s.alive(a.node) }

// wake has an idle attempt do its next piece of work, if it has any.
func (s *simulation) wake(a *attempt) {
	switch {
	case a.busy || !s.running(a):
	case a.round == len(a.arrived):
		s.sendRound(a)
	case a.arrived[a.round] == len(a.inboxes[a.round/grid.Rounds]):
		s.consumeRound(a)
	}
}

// occupy keeps an attempt busy until some time. If it lives that long, it then finishes the work and looks for more.
func (s *simulation) occupy(a *attempt, until float64, finish func()) {
	a.busy = true
	s.at(until, func() {
		a.busy = false
		if s.running(a) {
			finish()
			s.wake(a)
		}
	})
}

func (s *simulation) consumeRound(a *attempt) {
	t, phase := a.task, a.round/grid.Rounds
	remote := 0.0
	for _, c := range t.in[phase] {
		if c.from.Node != a.node {
			remote += c.bytes
		}
	}
	seconds := s.layout.Seconds(t.pipeline.Demand(phase, t.Share), a.node)/grid.Rounds + s.layout.Seconds(grid.Shipping(remote), a.node)
	done := s.compute(a.node, seconds)
	s.traceRound(a, phase, done)
	s.occupy(a, done, func() {
		s.Data.consume(a)
		a.round++
		if a == t.current {
			s.advance(t)
		}
	})
}

// advance follows a round of a task's current attempt.
func (s *simulation) advance(t *task) {
	if t.current.round == t.pipeline.rounds() {
		t.finished, s.over = true, t == s.client()
		for _, outlet := range s.layout.Outlets[t.pipeline.index] {
			s.openIfReady(s.pipelines[outlet.Pipeline], outlet.Phase)
		}
	}
	s.checkpointIfDue(t)
}

// sendRound sends the next batch of one edge to each consumer that is due it.
func (s *simulation) sendRound(a *attempt) {
	first := a.furthestBehind(s.now)
	if first == nil {
		return
	}
	// A sender keeps one round ahead of its links, and no more.
	if a.cleared[0] > s.now {
		s.occupy(a, a.cleared[0], func() {})
		return
	}
	number, remote := a.outboxes[first.outbox].sent, 0.0
	a.outgoing = a.outgoing[:0]
	for i, c := range a.task.out {
		if box := &a.outboxes[i]; c.edge == first.edge && box.sent == number {
			box.sent++
			a.outgoing = append(a.outgoing, batch{c, a, c.to.current, number, s.Data.batch(a, c, number)})
			if c.to.Node != a.node {
				remote += c.bytes
			}
		}
	}
	seconds := s.layout.Seconds(first.edge.Demand(a.task.Share), a.node)/grid.Rounds + s.layout.Seconds(grid.Shipping(remote), a.node)
	start, done := s.now, s.compute(a.node, seconds)
	s.traceSending(a, first, start, done)
	s.occupy(a, done, func() {
		a.cleared = [2]float64{a.cleared[1], s.now}
		for i := range a.outgoing {
			s.send(&a.outgoing[i], start)
		}
	})
}

// furthestBehind returns the open channel with the most batches left to send, or nil.
func (a *attempt) furthestBehind(now float64) *channel {
	var behind *channel
	least := grid.Rounds
	for i, c := range a.task.out {
		if sent := a.outboxes[i].sent; sent < least && c.to.pipeline.opens[c.phase] <= now {
			behind, least = c, sent
		}
	}
	return behind
}

func (s *simulation) send(b *batch, start float64) {
	if ends := [2]grid.Node{b.sender.node, b.receiver.node}; ends != b.ends {
		// Only an attempt that has been replaced can lack a path.
		b.ends = ends
		if !s.layout.Find(&b.path, ends[0], ends[1], b.edge.Zone) {
			b.ends[0] = grid.NoNode
			return
		}
	}
	cleared := s.carry(&b.path, b.bytes)
	arrival := cleared + b.path.RoundTripSeconds*b.to.pipeline.Phases[b.phase].RoundTrips
	b.sender.cleared[1] = max(b.sender.cleared[1], cleared)
	if len(b.path.Links) > 0 {
		s.run.Counts.Batches++
		s.run.Bytes += b.bytes
	}
	s.traceBatch(b, start, arrival)
	s.schedule(arrival, event{arrival: *b})
}

// carry queues bytes on each link of a path, and returns when the last has carried them.
func (s *simulation) carry(path *routing.Path, bytes float64) float64 {
	cleared := s.now
	for _, id := range path.Links {
		if missing := int(id) + 1 - len(s.linkFree); missing > 0 {
			s.linkFree = append(s.linkFree, make([]float64, missing)...)
		}
		s.linkFree[id] = max(s.now, s.linkFree[id]) + bytes/s.layout.Link(id).BytesPerSecond
		cleared = max(cleared, s.linkFree[id])
	}
	return cleared
}

// receive tells a repeat by its epoch and number alone: equal rows may well be different rows.
func (s *simulation) receive(b *batch) {
	a := b.receiver
	box := &a.inboxes[b.phase][b.inbox]
	switch {
	case !s.running(a) || !s.alive(b.sender.node):
	case b.sender.epoch < b.from.current.epoch:
		s.run.Counts.Stale++
	case b.number < box.next:
		s.run.Counts.Repeated++
	default:
		box.batches = put(box.batches, b.number, b.rows)
		a.arrived[b.phase*grid.Rounds+box.next]++
		box.next++
		s.wake(a)
	}
}
