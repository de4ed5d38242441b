package assign

import (
	"math"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

const (
	// lookahead is the number of workers that are tried past the best so far. One
	// more across a slow link may cost more than it gains, where three would not.
	lookahead = 3
	// leastGain is the part of its duration that a change to a pipeline must save.
	leastGain = 0.002
)

// choice is a set of workers with its estimate.
type choice struct {
	workers []int
	seconds float64
}

func (c choice) beats(other choice) bool { return c.seconds < other.seconds*(1-leastGain) }

var noChoice = choice{seconds: math.Inf(1)}

// improve chooses a pipeline's workers, and reports whether they changed. It keeps
// those that the pipeline has only when it looks ahead, and finds none better.
func (a *allocator) improve(l *grid.Layout, pipeline int, ahead bool) bool {
	current := nodesOf(l.Allocation[pipeline])
	p, most := a.problem(l, pipeline, a.options(l, pipeline), ahead), min(a.workers, l.Job[pipeline].MostWorkers)
	best := noChoice
	switch had := p.choiceOf(current); {
	case len(p.nodes) == 0:
		return false
	case a.method == api.AllocateFastest:
		for _, prefix := range p.prefixes(most) {
			if prefix.beats(best) {
				best = prefix
			}
		}
	case a.spent():
		best = p.grow(most)
	case !ahead || had.workers == nil:
		best = p.localSearch(p.grow(most), most)
	default:
		best = p.localSearch(had, most)
		if grown := p.localSearch(p.grow(most), most); grown.beats(best) {
			best = grown
		}
	}
	chosen := p.nodesOf(best)
	l.Allocation[pipeline] = l.Workers(chosen...)
	return !slices.Equal(chosen, current)
}

// options returns the nodes that may work for a pipeline as the layout stands.
func (a *allocator) options(l *grid.Layout, pipeline int) []grid.Node {
	nodes := slices.Clone(a.candidates[pipeline])
	if a.method == api.AllocateIRA {
		nodes = distinct(slices.Concat(nodes, nodesOf(l.Allocation[pipeline]), neighbours(l, pipeline)))
	}
	return slices.DeleteFunc(nodes, func(n grid.Node) bool { return !l.Fits(pipeline, n) })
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
		w := slices.Index(p.nodes, n)
		if w < 0 {
			return noChoice
		}
		workers = append(workers, w)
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
		return noChoice
	}
	return choice{append(slices.Clip(workers), added), best}
}

// grow adds workers while the estimate falls.
func (p *problem) grow(most int) choice {
	best := p.bestAdded(nil)
	for c := best; len(c.workers) < min(most, len(p.nodes), len(best.workers)+lookahead); {
		c = p.bestAdded(c.workers)
		if c.beats(best) {
			best = c
		}
	}
	return best
}

// localSearch drops, swaps and adds single workers until none of that helps.
func (p *problem) localSearch(best choice, most int) choice {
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
