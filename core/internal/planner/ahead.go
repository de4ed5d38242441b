package planner

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/search"
)

// leastAhead is the seconds of work that are worth a stage of their own.
const leastAhead = 0.02

// runsAhead reports whether input i of n should be its own stage although it stays at its site. A stage
// starts once all its inputs have arrived, so only then does this work overlap the wait for n's other inputs.
func (p *placer) runsAhead(n *search.Path, i int) bool {
	input := n.Inputs[i]
	// A bare table is left to its site's planner, which may find a better use for its indexes.
	if len(n.Inputs) < 2 || len(input.Inputs) == 0 || p.local(n).ok || p.origin(input).role == nesting || p.origin(input).node.Dependent() {
		return false
	}
	own := p.local(input)
	return own.ok && own.seconds > leastAhead+cost.Storing(input.Output)
}

// localWork is the time that a tree takes, if it runs at one site and waits for nothing.
type localWork struct {
	seconds float64
	ok      bool
}

func (p *placer) local(n *search.Path) localWork {
	work, known := p.locals[n]
	if known {
		return work
	}
	var own cost.Vector
	p.problem.Model.Run(&own, &n.Demand, n.Output.Runs, n.Site)
	work = localWork{own[cost.Latency], n.Fetch == nil && !slices.ContainsFunc(n.Inputs, func(input *search.Path) bool {
		return input.Site != n.Site || input.Shared || !p.local(input).ok
	})}
	for _, input := range n.Inputs {
		work.seconds += p.local(input).seconds
	}
	p.locals[n] = work
	return work
}
