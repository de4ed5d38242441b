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

// accumulator adds footprints up. Taking its total or its duration clears it.
type accumulator struct {
	nodes   int
	seconds []float64
	touched []resource
	delay   float64
	path    routing.Path
	// work counts the loads added.
	work int64
}

func (a *accumulator) add(r resource, seconds float64) {
	if missing := int(r|1) + 1 - len(a.seconds); missing > 0 {
		a.seconds = append(a.seconds, make([]float64, missing)...)
	}
	if a.seconds[r] == 0 && seconds > 0 {
		a.touched = append(a.touched, r)
	}
	a.seconds[r] += seconds
}

func (a *accumulator) addScaled(f *footprint, scale float64) {
	for _, l := range f.loads {
		a.add(l.resource, l.seconds*scale)
	}
	a.delay, a.work = max(a.delay, f.delay), a.work+int64(len(f.loads))
}

// transfer adds some of an edge's bytes on their way between two nodes, and reports whether they may go.
func (a *accumulator) transfer(l *grid.Layout, phase *grid.Phase, edge *grid.Edge, from, to grid.Node, part float64) bool {
	if from == to {
		return true
	}
	if !l.Find(&a.path, from, to, edge.Zone) {
		return false
	}
	bytes := edge.Bytes * part
	a.add(sender(from), l.Seconds(grid.Shipping(bytes), from))
	a.add(receiver(to), l.Seconds(grid.Shipping(bytes), to))
	for _, id := range a.path.Links {
		a.add(resource(2*a.nodes)+resource(id), bytes/l.Link(id).BytesPerSecond)
	}
	// Finding a path costs about as much as this many loads.
	const pathWork = 20
	a.delay, a.work = max(a.delay, a.path.RoundTripSeconds*phase.RoundTrips), a.work+pathWork
	return true
}

func (a *accumulator) total() footprint {
	f := footprint{loads: make([]load, len(a.touched)), delay: a.delay}
	for i, r := range a.touched {
		f.loads[i] = load{r, a.seconds[r]}
	}
	a.clear()
	return f
}

// duration estimates a phase. Senders, links and receivers overlap, so it
// takes as long as its busiest resource, and one round of each of the other two.
func (a *accumulator) duration() float64 {
	var busiest [3]float64
	var processor float64
	for _, r := range a.touched {
		kind := resource(2)
		if int(r) < 2*a.nodes {
			kind, processor = r&1, max(processor, a.seconds[r]+a.seconds[r^1])
		}
		busiest[kind] = max(busiest[kind], a.seconds[r])
	}
	others := busiest[0] + busiest[1] + busiest[2] - max(busiest[0], busiest[1], busiest[2])
	seconds := a.delay + max(processor, busiest[2]) + others/grid.Rounds
	a.clear()
	return seconds
}

func (a *accumulator) clear() {
	for _, r := range a.touched {
		a.seconds[r] = 0
	}
	a.touched, a.delay = a.touched[:0], 0
}
