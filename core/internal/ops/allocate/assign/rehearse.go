package assign

import (
	"cmp"
	"context"
	"slices"

	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
	"github.com/planfront/planfront/core/internal/ops/allocate/sim"
)

// rehearsalEvents is the simulated work that rehearsing may take.
const rehearsalEvents = 400_000

// contest keeps the layout that is quickest in a fault-free simulation.
type contest struct {
	layout *grid.Layout
	run    *sim.Run
	// margin is the part of the latency that a layout must save.
	margin float64
}

func (c *contest) enter(ctx context.Context, l *grid.Layout) error {
	run, err := sim.Simulate(ctx, l, sim.Options{})
	if err != nil {
		return err
	}
	if c.layout == nil || run.Seconds < c.run.Seconds*(1-c.margin) {
		c.layout, c.run = l.Clone(), run
	}
	return nil
}

// rehearseAll rehearses the quickest layout, and the others as far as the budget goes, and returns the best.
func (a *allocator) rehearseAll(finalists []*contest) (*grid.Layout, error) {
	quicker := func(x, y *contest) int { return cmp.Compare(float32(x.run.Seconds), float32(y.run.Seconds)) }
	slices.SortStableFunc(finalists, quicker)
	var rehearsed []*grid.Layout
	for _, c := range finalists {
		if slices.ContainsFunc(rehearsed, func(l *grid.Layout) bool { return same(l, c.layout) }) {
			continue
		}
		rehearsed = append(rehearsed, c.layout)
		for before := (*grid.Layout)(nil); before != c.layout; {
			before = c.layout
			if err := cmp.Or(a.rehearseApart(c), a.rehearseTogether(c)); err != nil {
				return nil, err
			}
		}
	}
	return slices.MinFunc(finalists, quicker).layout, nil
}

// rehearsals counts those that the budget has room for.
func (a *allocator) rehearsals(c *contest) int { return (rehearsalEvents - a.rehearsed) / c.run.Work }

func (a *allocator) rehearse(c *contest, l *grid.Layout) error {
	a.rehearsed += c.run.Work
	return c.enter(a.ctx, l)
}

// rehearseApart simulates the changes to each stage that have the best estimates. An
// estimate sees little of the other stages, which use the same nodes and links meanwhile.
func (a *allocator) rehearseApart(best *contest) error {
	stages := slices.Collect(a.free(best.layout))
	for _, stage := range stages {
		if a.rehearsals(best) <= 0 {
			break
		}
		l := best.layout.Clone()
		p := a.problem(l, stage, a.options(l, stage), true)
		changes := p.changes(nodesOf(l.Allocation[stage]), min(a.workers, l.Job[stage].MostWorkers), a.method == Fastest)
		for _, change := range changes[:min(len(changes), max(1, a.rehearsals(best)/len(stages)))] {
			l.Allocation[stage] = l.Workers(p.nodesOf(change)...)
			if err := a.rehearse(best, l); err != nil {
				return err
			}
		}
	}
	return a.ctx.Err()
}

// rehearseTogether takes a node out of every stage at once, or into every stage, or leaves it to run them all.
func (a *allocator) rehearseTogether(best *contest) error {
	for _, n := range distinct(slices.Concat(a.candidates...)) {
		for _, move := range []struct{ keepsOthers, takesNode bool }{{true, false}, {true, true}, {false, true}} {
			if a.rehearsals(best) <= 0 {
				return nil
			}
			l := a.moved(best.layout, func(stage int) []grid.Worker {
				nodes := slices.DeleteFunc(nodesOf(best.layout.Allocation[stage]), func(worker grid.Node) bool { return worker == n || !move.keepsOthers })
				if move.takesNode {
					nodes = append(nodes, n)
				}
				return best.layout.Workers(nodes...)
			})
			if same(l, best.layout) {
				continue
			}
			if err := a.rehearse(best, l); err != nil {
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
