package assign

import (
	"cmp"
	"context"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
	"github.com/planfront/planfront/core/internal/ops/allocate/sim"
)

// trialEvents is the budget for trials, which simulate a change to a layout before it is taken.
const trialEvents = 400_000

// incumbent keeps the layout that is quickest in a fault-free simulation.
type incumbent struct {
	layout *grid.Layout
	run    *sim.Run
	// margin is the part of the latency that a layout must save.
	margin float64
}

func (c *incumbent) offer(ctx context.Context, l *grid.Layout) error {
	run, err := sim.Simulate(ctx, l, sim.Options{})
	if err != nil {
		return err
	}
	if c.layout == nil || run.Seconds < c.run.Seconds*(1-c.margin) {
		c.layout, c.run = l.Clone(), run
	}
	return nil
}

// bestByTrials improves the quickest layout by trials, then the others as far as the budget goes, and returns the best.
func (a *allocator) bestByTrials(incumbents []*incumbent) (*grid.Layout, error) {
	quicker := func(x, y *incumbent) int { return cmp.Compare(float32(x.run.Seconds), float32(y.run.Seconds)) }
	slices.SortStableFunc(incumbents, quicker)
	var tried []*grid.Layout
	for _, c := range incumbents {
		if slices.ContainsFunc(tried, func(l *grid.Layout) bool { return same(l, c.layout) }) {
			continue
		}
		tried = append(tried, c.layout)
		for before := (*grid.Layout)(nil); before != c.layout; {
			before = c.layout
			if err := cmp.Or(a.tryPerPipeline(c), a.tryPerNode(c)); err != nil {
				return nil, err
			}
		}
	}
	return slices.MinFunc(incumbents, quicker).layout, nil
}

// trialsLeft counts those that the budget has room for.
func (a *allocator) trialsLeft(c *incumbent) int { return (trialEvents - a.simulated) / c.run.Work }

func (a *allocator) try(c *incumbent, l *grid.Layout) error {
	a.simulated += c.run.Work
	return c.offer(a.ctx, l)
}

// tryPerPipeline simulates the changes to each pipeline that have the best estimates. An
// estimate sees little of the other pipelines, which use the same nodes and links meanwhile.
func (a *allocator) tryPerPipeline(best *incumbent) error {
	pipelines := slices.Collect(a.free(best.layout))
	for _, pipeline := range pipelines {
		if a.trialsLeft(best) <= 0 {
			break
		}
		l := best.layout.Clone()
		p := a.problem(l, pipeline, a.options(l, pipeline), true)
		changes := p.changes(nodesOf(l.Allocation[pipeline]), min(a.workers, l.Job[pipeline].MostWorkers), a.method == api.AllocateFastest)
		for _, change := range changes[:min(len(changes), max(1, a.trialsLeft(best)/len(pipelines)))] {
			l.Allocation[pipeline] = l.Workers(p.nodesOf(change)...)
			if err := a.try(best, l); err != nil {
				return err
			}
		}
	}
	return a.ctx.Err()
}

// tryPerNode takes a node out of every pipeline at once, or into every pipeline, or leaves it to run them all.
func (a *allocator) tryPerNode(best *incumbent) error {
	for _, n := range distinct(slices.Concat(a.candidates...)) {
		for _, move := range []struct{ keepsOthers, takesNode bool }{{true, false}, {true, true}, {false, true}} {
			if a.trialsLeft(best) <= 0 {
				return nil
			}
			l := a.moved(best.layout, func(pipeline int) []grid.Worker {
				nodes := slices.DeleteFunc(nodesOf(best.layout.Allocation[pipeline]), func(worker grid.Node) bool { return worker == n || !move.keepsOthers })
				if move.takesNode {
					nodes = append(nodes, n)
				}
				return best.layout.Workers(nodes...)
			})
			if same(l, best.layout) {
				continue
			}
			if err := a.try(best, l); err != nil {
				return err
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
		extend(others, present)
		if len(others) > 1 {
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
