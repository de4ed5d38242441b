package sim

import (
	"math"
	"slices"

	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

type flowKey struct {
	sender, receiver *attempt
	edge             *grid.Edge
}

func (s *simulation) traceEvent(e Event) {
	if s.Trace {
		e.At = s.now
		s.run.Events = append(s.run.Events, e)
	}
}

func (s *simulation) traceFlow(f Flow) {
	if s.Trace {
		s.run.Flows = append(s.run.Flows, f)
	}
}

func (s *simulation) traceRound(a *attempt, phase int, end float64) {
	if !s.Trace {
		return
	}
	start := max(a.created, a.task.pipeline.opens[phase])
	if len(a.spans) > 0 {
		start = max(start, a.spans[len(a.spans)-1].End)
	}
	a.extend(Span{Phase: phase, Start: start, End: end})
}

func (s *simulation) traceSending(a *attempt, c *channel, start, end float64) {
	if s.Trace {
		a.extend(Span{Phase: Sending, Start: start, End: end, to: c.edge})
	}
}

// extend lengthens the attempt's last span of the same kind, unless it has been idle since.
func (a *attempt) extend(span Span) {
	for i := range slices.Backward(a.spans) {
		if last := &a.spans[i]; last.Phase == span.Phase && last.to == span.to && (span.to == nil || last.End >= span.Start) {
			last.End = max(last.End, span.End)
			return
		}
	}
	span.Pipeline, span.Worker, span.Epoch, span.Node = a.task.pipeline.index, a.task.index, a.epoch, a.node
	a.spans = append(a.spans, span)
}

func (s *simulation) traceBatch(b *batch, start, arrival float64) {
	if !s.Trace {
		return
	}
	s.traceSending(b.sender, b.channel, start, arrival)
	if len(b.path.Links) == 0 {
		return
	}
	key := flowKey{b.sender, b.receiver, b.edge}
	if _, known := s.flows[key]; !known {
		s.flows[key] = len(s.run.Flows)
		s.traceFlow(Flow{From: b.sender.node, To: b.receiver.node, Pipeline: b.to.pipeline.index, Start: start})
	}
	flow := &s.run.Flows[s.flows[key]]
	flow.End, flow.Bytes = arrival, flow.Bytes+b.bytes
}

// report closes the run. Work that was planned past a crash or the end is cut off there.
func (s *simulation) report() *Run {
	run := s.run
	run.Seconds = s.now
	if run.Stop == nil {
		run.Rows = s.client().current.table[0]
	}
	if !s.Trace {
		return &run
	}
	until := func(n grid.Node) float64 { return min(s.now, s.nodes[n].crashAt) }
	for n, state := range s.nodes {
		if state.watched && grid.Node(n) != s.layout.Client && s.Heartbeat > 0 {
			run.Counts.Heartbeats += int(min(until(grid.Node(n))/s.Heartbeat, math.MaxInt32/float64(len(s.nodes))))
		}
	}
	for _, a := range s.attempts {
		for _, span := range a.spans {
			span.End = min(span.End, until(a.node))
			span.Start = min(span.Start, span.End)
			run.Spans = append(run.Spans, span)
		}
	}
	for i := range run.Flows {
		flow := &run.Flows[i]
		flow.End = max(flow.Start, min(flow.End, until(flow.From), until(flow.To)))
	}
	run.Final, run.Epochs = s.layout.Allocation, make([][]int, len(s.pipelines))
	for t := range s.tasks {
		run.Epochs[t.pipeline.index] = append(run.Epochs[t.pipeline.index], t.current.epoch)
	}
	return &run
}
