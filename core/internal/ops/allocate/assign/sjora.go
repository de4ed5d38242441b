package assign

import (
	"math"
	"slices"

	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

const (
	// patience is the number of workers that are tried past the best so far. One
	// more across a slow link may cost more than it gains, where three would not.
	patience = 3
	// leastGain is the part of its duration that a change to a stage must save.
	leastGain = 0.002
)

// choice is a set of workers with its estimate.
type choice struct {
	workers []int
	seconds float64
}

func (c choice) beats(other choice) bool { return c.seconds < other.seconds*(1-leastGain) }

func noChoice() choice { return choice{seconds: math.Inf(1)} }

// improve chooses a stage's workers, and reports whether they changed. It keeps
// those that the stage has only when it looks ahead, and finds none better.
func (a *allocator) improve(l *grid.Layout, stage int, ahead bool) bool {
	current := nodesOf(l.Allocation[stage])
	p, most := a.problem(l, stage, a.options(l, stage), ahead), min(a.workers, l.Job[stage].MostWorkers)
	var best choice
	switch had := p.choiceOf(current); {
	case len(p.nodes) == 0:
		return false
	case a.method == Fastest:
		best = noChoice()
		for _, prefix := range p.prefixes(most) {
			if prefix.beats(best) {
				best = prefix
			}
		}
	case a.spent():
		best = p.grow(most)
	case !ahead || had.workers == nil:
		best = p.polish(p.grow(most), most)
	default:
		best = p.polish(had, most)
		if grown := p.polish(p.grow(most), most); grown.beats(best) {
			best = grown
		}
	}
	chosen := p.nodesOf(best)
	l.Allocation[stage] = l.Workers(chosen...)
	return !slices.Equal(chosen, current)
}

// options returns the nodes that may work for a stage as the layout stands.
func (a *allocator) options(l *grid.Layout, stage int) []grid.Node {
	nodes := slices.Clone(a.candidates[stage])
	if a.method == IRA {
		nodes = distinct(slices.Concat(nodes, nodesOf(l.Allocation[stage]), neighbours(l, stage)))
	}
	return slices.DeleteFunc(nodes, func(n grid.Node) bool { return !l.Fits(stage, n) })
}

func (p *problem) nodesOf(c choice) []grid.Node {
	nodes := make([]grid.Node, len(c.workers))
	for i, w := range c.workers {
		nodes[i] = p.nodes[w]
	}
	return distinct(nodes)
}

// choiceOf returns noChoice unless all the nodes are candidates.
func (p *problem) choiceOf(nodes []grid.Node) choice {
	var workers []int
	for _, n := range nodes {
		if workers = append(workers, slices.Index(p.nodes, n)); workers[len(workers)-1] < 0 {
			return noChoice()
		}
	}
	return p.estimate(workers)
}

func (p *problem) estimate(workers []int) choice {
	return choice{workers, p.fix(workers[1:]).with(workers[0])}
}

// prefixes takes ever more of the candidates, in their order.
func (p *problem) prefixes(most int) (prefixes []choice) {
	var workers []int
	for w := range min(most, len(p.nodes)) {
		workers = append(workers, w)
		prefixes = append(prefixes, p.estimate(workers))
	}
	return prefixes
}

// bestAdded returns some workers with the one more that helps most, or noChoice.
func (p *problem) bestAdded(workers []int) choice {
	t, best, added := p.fix(workers), math.Inf(1), -1
	for w := range p.nodes {
		if !slices.Contains(workers, w) {
			// The margin keeps the last bits of a sum from breaking a tie.
			if seconds := t.with(w); seconds < best*(1-1e-9) {
				best, added = seconds, w
			}
		}
	}
	if added < 0 {
		return noChoice()
	}
	return choice{append(slices.Clip(workers), added), best}
}

// grow adds workers while the estimate falls.
func (p *problem) grow(most int) choice {
	best := p.bestAdded(nil)
	for c := best; len(c.workers) < min(most, len(p.nodes), len(best.workers)+patience); {
		if c = p.bestAdded(c.workers); c.beats(best) {
			best = c
		}
	}
	return best
}

// polish drops, swaps and adds single workers until none of that helps.
func (p *problem) polish(best choice, most int) choice {
	for improved := true; improved && p.work <= effort; {
		improved = false
		try := func(c choice) {
			if c.beats(best) {
				best, improved = c, true
			}
		}
		// The last goes first, so that dropping one leaves the places of those still to come.
		for i := range slices.Backward(best.workers) {
			others := slices.Delete(slices.Clone(best.workers), i, i+1)
			if len(others) > 0 {
				try(p.estimate(others))
			}
			try(p.bestAdded(others))
		}
		if len(best.workers) < most {
			try(p.bestAdded(best.workers))
		}
	}
	return best
}
