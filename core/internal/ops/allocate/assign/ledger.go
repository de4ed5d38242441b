package assign

import (
	"github.com/planfront/planfront/core/internal/catalog/routing"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

// A resource is a node's processor as it sends (2n) or receives (2n+1), or, after those, a link.
type resource int32

func sender(n grid.Node) resource   { return resource(2 * n) }
func receiver(n grid.Node) resource { return resource(2*n + 1) }

type load struct {
	resource
	seconds float64
}

// footprint is the time that some of a phase takes on each resource.
type footprint struct {
	loads []load
	// delay is the longest wait for round trips.
	delay float64
}

// ledger adds footprints up. Taking its total or its duration clears it.
type ledger struct {
	nodes   int
	seconds []float64
	touched []resource
	delay   float64
	path    routing.Path
	// work counts the loads added.
	work int64
}

func (g *ledger) add(r resource, seconds float64) {
	if missing := int(r|1) + 1 - len(g.seconds); missing > 0 {
		g.seconds = append(g.seconds, make([]float64, missing)...)
	}
	if g.seconds[r] == 0 && seconds > 0 {
		g.touched = append(g.touched, r)
	}
	g.seconds[r] += seconds
}

func (g *ledger) addScaled(f *footprint, scale float64) {
	for _, l := range f.loads {
		g.add(l.resource, l.seconds*scale)
	}
	g.delay, g.work = max(g.delay, f.delay), g.work+int64(len(f.loads))
}

// transfer adds some of an edge's bytes on their way between two nodes, and reports whether they may go.
func (g *ledger) transfer(l *grid.Layout, phase *grid.Phase, edge *grid.Edge, from, to grid.Node, part float64) bool {
	if from == to {
		return true
	}
	if !l.Find(&g.path, from, to, edge.Zone) {
		return false
	}
	bytes := edge.Bytes * part
	g.add(sender(from), l.Seconds(grid.Shipping(bytes), from))
	g.add(receiver(to), l.Seconds(grid.Shipping(bytes), to))
	for _, id := range g.path.Links {
		g.add(resource(2*g.nodes)+resource(id), bytes/l.Link(id).BytesPerSecond)
	}
	// Finding a path costs about as much as this many loads.
	const pathWork = 20
	g.delay, g.work = max(g.delay, g.path.RoundTripSeconds*phase.RoundTrips), g.work+pathWork
	return true
}

func (g *ledger) total() footprint {
	f := footprint{loads: make([]load, len(g.touched)), delay: g.delay}
	for i, r := range g.touched {
		f.loads[i] = load{r, g.seconds[r]}
	}
	g.clear()
	return f
}

// duration estimates a phase. Senders, links and receivers form a pipeline, which
// takes as long as its busiest resource, and one round of each of the other two.
func (g *ledger) duration() float64 {
	var busiest [3]float64
	var processor float64
	for _, r := range g.touched {
		kind := resource(2)
		if int(r) < 2*g.nodes {
			if kind = r & 1; g.seconds[r]+g.seconds[r^1] > processor {
				processor = g.seconds[r] + g.seconds[r^1]
			}
		}
		if g.seconds[r] > busiest[kind] {
			busiest[kind] = g.seconds[r]
		}
	}
	others := busiest[0] + busiest[1] + busiest[2] - max(busiest[0], busiest[1], busiest[2])
	seconds := g.delay + max(processor, busiest[2]) + others/grid.Rounds
	g.clear()
	return seconds
}

func (g *ledger) clear() {
	for _, r := range g.touched {
		g.seconds[r] = 0
	}
	g.touched, g.delay = g.touched[:0], 0
}
