package assign

import (
	"slices"

	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

// problem is the choice of one pipeline's workers, with all other pipelines fixed.
// A set of workers is a list of indexes into nodes.
type problem struct {
	*accumulator
	layout   *grid.Layout
	pipeline int
	// nodes are the candidates that may work for the pipeline.
	nodes []grid.Node
	// exchanges begin with the early ones: those that read only scans. All such phases
	// of a job start together, so they are estimated as one, along with the others in background.
	exchanges  []exchange
	early      int
	background footprint
}

// exchange is a phase whose duration depends on the choice: one of the pipeline's own, or one that it sends to.
type exchange struct {
	pipeline, phase int
	// fixed is the part that no choice changes.
	fixed footprint
	// alone holds, for each node, the rest if it were the only worker. A share scales that.
	alone []footprint
}

// problem weighs the phases that read the pipeline only when it looks ahead.
func (a *allocator) problem(l *grid.Layout, pipeline int, nodes []grid.Node, ahead bool) *problem {
	p := &problem{accumulator: &a.accumulator, layout: l, pipeline: pipeline}
	for phase := range l.Job[pipeline].Phases {
		p.addExchange(pipeline, phase)
	}
	for _, outlet := range l.Outlets[pipeline] {
		if ahead && !slices.ContainsFunc(p.exchanges, func(x exchange) bool { return x.pipeline == outlet.Pipeline && x.phase == outlet.Phase }) {
			p.addExchange(outlet.Pipeline, outlet.Phase)
		}
	}
	if ahead && p.early > 0 {
		p.addBackground()
	}
	for _, n := range nodes {
		p.addNode(n)
	}
	return p
}

func (p *problem) isEarly(pipeline, phase int) bool {
	return !slices.ContainsFunc(p.layout.Job[pipeline].Phases[phase].Edges, func(e grid.Edge) bool { return len(p.layout.Job[e.From].Phases) > 0 })
}

func (p *problem) addBackground() {
	for pipeline, s := range p.layout.Job {
		for phase := range s.Phases {
			if pipeline != p.pipeline && p.isEarly(pipeline, phase) {
				p.addFixed(pipeline, phase)
			}
		}
	}
	p.background = p.total()
}

func (p *problem) addExchange(pipeline, phase int) {
	p.addFixed(pipeline, phase)
	at := len(p.exchanges)
	if p.isEarly(pipeline, phase) {
		at, p.early = p.early, p.early+1
	}
	p.exchanges = slices.Insert(p.exchanges, at, exchange{pipeline: pipeline, phase: phase, fixed: p.total()})
}

// addFixed adds what a phase asks of all but the pipeline's workers.
func (p *problem) addFixed(pipeline, index int) {
	l, s := p.layout, &p.layout.Job[pipeline]
	phase, consumers := &s.Phases[index], l.Allocation[pipeline]
	if pipeline == p.pipeline {
		consumers = nil
	}
	for _, w := range consumers {
		p.add(receiver(w.Node), l.Seconds(s.Demand(index, w.Share), w.Node))
	}
	for i := range phase.Edges {
		if edge := &phase.Edges[i]; edge.From != p.pipeline {
			for _, producer := range l.Allocation[edge.From] {
				p.send(phase, edge, producer, consumers)
			}
		}
	}
}

func (p *problem) send(phase *grid.Phase, edge *grid.Edge, producer grid.Worker, consumers []grid.Worker) bool {
	p.add(sender(producer.Node), p.layout.Seconds(edge.Demand(producer.Share), producer.Node))
	return !slices.ContainsFunc(consumers, func(w grid.Worker) bool {
		return !p.transfer(p.layout, phase, edge, producer.Node, w.Node, producer.Share*phase.Part(w.Share))
	})
}

// addNode leaves out a node that some rows cannot reach, or leave.
func (p *problem) addNode(n grid.Node) {
	l, fits := p.layout, true
	for i := range p.exchanges {
		x := &p.exchanges[i]
		phase := &l.Job[x.pipeline].Phases[x.phase]
		for j := range phase.Edges {
			switch edge := &phase.Edges[j]; p.pipeline {
			case x.pipeline:
				for _, producer := range l.Allocation[edge.From] {
					fits = fits && p.transfer(l, phase, edge, producer.Node, n, producer.Share)
				}
			case edge.From:
				fits = fits && p.send(phase, edge, grid.Worker{Node: n, Share: 1}, l.Allocation[x.pipeline])
			}
		}
		x.alone = append(x.alone[:len(p.nodes)], p.total())
	}
	if fits {
		p.nodes = append(p.nodes, n)
	}
}

func (p *problem) speed(worker int) float64 { return p.layout.Sites[p.nodes[worker]].Speed }

// weight returns what a worker's footprint counts for, out of a total. Each gets all of a broadcast.
func (p *problem) weight(x *exchange, speed, total float64) float64 {
	if x.pipeline == p.pipeline && p.layout.Job[x.pipeline].Phases[x.phase].Broadcast {
		return 1
	}
	return speed / total
}

// workerSet is some workers with their footprints added up, so that trying one more is cheap.
type workerSet struct {
	*problem
	workers  []int
	together []footprint
	speeds   float64
}

func (p *problem) fix(workers []int) workerSet {
	t := workerSet{problem: p, workers: workers}
	for _, w := range workers {
		t.speeds += p.speed(w)
	}
	for i := range p.exchanges {
		x := &p.exchanges[i]
		for _, w := range workers {
			p.addScaled(&x.alone[w], p.weight(x, p.speed(w), t.speeds))
		}
		t.together = append(t.together, p.total())
	}
	return t
}

// with estimates the seconds that the pipeline and its readers take, given one more worker.
func (t workerSet) with(worker int) float64 {
	l, total := t.layout, t.speeds+t.speed(worker)
	workers := append(slices.Clip(t.workers), worker)
	seconds := l.Startup(t.pipeline, len(workers))
	t.addScaled(&t.background, 1)
	for i := range t.exchanges {
		x := &t.exchanges[i]
		t.addScaled(&x.fixed, 1)
		t.addScaled(&t.together[i], t.weight(x, t.speeds, total))
		t.addScaled(&x.alone[worker], t.weight(x, t.speed(worker), total))
		if x.pipeline == t.pipeline {
			for _, w := range workers {
				t.add(receiver(t.nodes[w]), l.Seconds(l.Job[x.pipeline].Demand(x.phase, t.speed(w)/total), t.nodes[w]))
			}
		}
		if i+1 >= t.early {
			seconds += t.duration()
		}
	}
	return seconds
}
