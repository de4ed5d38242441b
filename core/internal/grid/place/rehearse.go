package place

import (
	"cmp"
	"context"
	"slices"

	"github.com/planfront/planfront/core/internal/grid"
	"github.com/planfront/planfront/core/internal/grid/sim"
)

// rehearsalEvents is the simulated work that rehearsing may take.
const rehearsalEvents = 400_000

// contest keeps the layout that is quickest in a fault-free simulation.
type contest struct {
	layout *grid.Layout
	run    *sim.Run
	// margin is the part of the latency that a layout must save.
	margin float64
	events int
}

func (c *contest) enter(ctx context.Context, l *grid.Layout) error {
	run, err := sim.Simulate(ctx, l, sim.Options{})
	if err != nil {
		return err
	}
	if c.events += run.Work; c.layout == nil || run.Seconds < c.run.Seconds*(1-c.margin) {
		c.layout, c.run = l.Clone(), run
	}
	return nil
}

// rehearse simulates the small changes that have the best estimates, and keeps those
// that help. An estimate sees one stage, and misses that others use its nodes and links meanwhile.
func (a *allocator) rehearse(best *contest) error {
	stages := slices.Collect(a.free(best.layout))
	best.events = 0
	for before := (*grid.Layout)(nil); before != best.layout; {
		before = best.layout
		for _, stage := range stages {
			tries := max(1, (rehearsalEvents-best.events)/(best.run.Work*len(stages)))
			if best.events+best.run.Work > rehearsalEvents {
				return nil
			}
			l := best.layout.Clone()
			p := a.problem(l, stage, a.options(l, stage), true)
			changes := p.changes(nodesOf(l.Allocation[stage]), min(a.workers, l.Job[stage].MostWorkers), a.method == Fastest)
			for _, change := range changes[:min(tries, len(changes))] {
				l.Allocation[stage] = l.Workers(p.nodesOf(change)...)
				if err := best.enter(a.ctx, l); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// changes returns, by rising estimate, the sets of workers that differ from the present one in a worker or two.
func (p *problem) changes(nodes []grid.Node, most int, prefixes bool) []choice {
	var changes []choice
	extend := func(workers, without []int) {
		t := p.fix(workers)
		for w := range p.nodes {
			if !slices.Contains(without, w) {
				changes = append(changes, choice{append(slices.Clip(workers), w), t.with(w)})
			}
		}
	}
	present := p.choiceOf(nodes).workers
	switch {
	case prefixes:
		changes, present = p.prefixes(most), nil
	case len(present) > 1:
		extend(nil, nil)
	}
	for i := range present {
		others := slices.Delete(slices.Clone(present), i, i+1)
		if extend(others, present); len(others) > 1 {
			changes = append(changes, p.estimate(others))
		}
	}
	if len(present) > 0 && len(present) < most {
		extend(present, present)
	}
	// Rounding keeps the last bits of a sum from breaking a tie.
	slices.SortStableFunc(changes, func(x, y choice) int { return cmp.Compare(float32(x.seconds), float32(y.seconds)) })
	return changes
}
