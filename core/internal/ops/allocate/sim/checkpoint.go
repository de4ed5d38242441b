package sim

import (
	"math"
	"slices"

	"github.com/planfront/planfront/core/internal/catalog/routing"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
	"github.com/planfront/planfront/core/internal/opt/cost"
)

func (p *progress) clone() progress {
	clone := progress{round: p.round, table: p.table.clone(), outboxes: slices.Clone(p.outboxes)}
	for i := range clone.outboxes {
		clone.outboxes[i].batches = slices.Clone(clone.outboxes[i].batches)
	}
	return clone
}

// stateBytes returns what a task's table and output grow by between two rounds.
func (s *simulation) stateBytes(t *task, from, to int) float64 {
	part := func(phase int) float64 { return float64(offsetIn(phase, to)-offsetIn(phase, from)) / grid.Rounds }
	return t.pipeline.Table(t.Share)*part(0) + s.layout.Output(t.pipeline.index)*t.Share*part(len(t.in)-1)
}

func (s *simulation) toStandby(t *task) *routing.Path {
	path := &routing.Path{}
	s.layout.Find(path, t.Node, t.Standby, t.pipeline.Zone)
	return path
}

func (s *simulation) copySeconds(bytes float64, at grid.Node) float64 {
	return s.layout.Seconds(cost.Demand{CPU: cost.Copying(bytes)}, at)
}

// interval is Young's: the square root of twice a checkpoint's time and the mean time between failures.
func (s *simulation) interval(t *task) float64 {
	rate := s.layout.FailuresPerSecond[t.Node]
	switch {
	case s.CheckpointEvery > 0:
		return s.CheckpointEvery
	case rate == 0:
		return math.Inf(1)
	}
	path, bytes := s.toStandby(t), s.stateBytes(t, 0, t.pipeline.rounds())
	return math.Sqrt(2 * (s.copySeconds(bytes, t.Node) + bytes/path.BytesPerSecond + path.RoundTripSeconds) / rate)
}

func (s *simulation) checkpointIfDue(t *task) {
	if t.Standby == grid.NoNode {
		return
	}
	if t.checkpointDue == 0 {
		t.checkpointDue = max(t.pipeline.opens[0], t.current.created) + s.interval(t)
	}
	if t.saving == nil && s.now >= t.checkpointDue {
		s.checkpoint(t)
	}
}

// checkpoint sends the standby what has changed since the last one. The worker
// stops only to copy that, and the links carry it while the work goes on.
func (s *simulation) checkpoint(t *task) {
	a, standby, since := t.current, t.Standby, 0
	if t.saved != nil {
		since = t.saved.round
	}
	taken, bytes := new(a.clone()), s.stateBytes(t, since, a.round)
	t.saving, t.checkpointDue = taken, s.now+s.interval(t)
	s.run.Counts.Checkpoints++
	path, start := s.toStandby(t), s.now
	whileValid := func(happen func()) func() {
		return func() {
			if t.saving == taken && s.alive(a.node) && s.alive(standby) {
				happen()
			}
		}
	}
	s.at(s.compute(a.node, s.copySeconds(bytes, a.node)), whileValid(func() {
		s.run.Bytes += bytes
		arrival := s.carry(path, bytes) + path.RoundTripSeconds/2
		s.traceFlow(Flow{From: a.node, To: standby, Pipeline: t.pipeline.index, Checkpoint: true, Start: start, End: arrival, Bytes: bytes})
		s.at(arrival, whileValid(func() {
			t.saved, t.saving = taken, nil
			s.compute(standby, s.copySeconds(bytes, standby))
			s.traceEvent(Event{Kind: Checkpointed, Node: a.node, Other: standby, Pipeline: t.pipeline.index})
			s.acknowledge(a, taken.round)
		}))
	}))
}

// acknowledge lets the producers drop the batches that a checkpoint covers.
func (s *simulation) acknowledge(a *attempt, round int) {
	for phase, channels := range a.task.in {
		covered := offsetIn(phase, round)
		for _, c := range channels {
			if covered <= c.acknowledged {
				continue
			}
			s.run.Counts.Acknowledgements++
			s.at(s.now+c.path.RoundTripSeconds/2, func() {
				if a == c.to.current {
					c.release(covered)
				}
			})
		}
	}
}

func (c *channel) release(covered int) {
	c.acknowledged = max(c.acknowledged, covered)
	box := &c.from.current.outboxes[c.outbox]
	box.sent = max(box.sent, covered)
	// A scan holds no batches: it reads them again.
	if len(c.from.in) > 0 {
		box.dropped = max(box.dropped, covered)
		clear(box.batches[:min(covered, len(box.batches))])
	}
}
