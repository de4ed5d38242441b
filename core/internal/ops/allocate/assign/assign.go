// Package assign chooses the nodes that run a job's pipelines, after Cokuslu and others.
//
//   - SJORA places one pipeline: its sources flood probes to find candidates, and
//     workers are added while the estimated duration falls.
//   - IRA repeats that up the tree, as a result has no place until its producer has one.
//   - FTRA gives each worker a standby.
//
// The estimate, the choice of workers and the passes that refine IRA's first answer are this project's own.
package assign

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

const (
	// mostWorkers caps a pipeline's workers, and mostChannels lowers that for a large job.
	mostWorkers  = 32
	mostChannels = 40_000
	// mostPasses caps the passes that place each pipeline again, given its neighbours.
	mostPasses = 3
	// effort is the work, in loads added up, after which nothing more is refined.
	effort = 300_000_000
)

type allocator struct {
	ctx    context.Context
	method api.AllocationMethod
	// candidates holds those of each pipeline that is free to move.
	candidates  [][]grid.Node
	workers     int
	accumulator accumulator
	flood       flood
	// simulated counts the events of the trials so far.
	simulated int
}

// Allocate returns the best layout that the method finds, and the messages that found its candidates.
// Each pipeline must fit where it was planned. The baselines get all of IRA's search that their rule leaves room for.
func Allocate(ctx context.Context, planned *grid.Layout, method api.AllocationMethod) (*grid.Layout, api.GridTraffic, error) {
	a := newAllocator(ctx, planned, method)
	bottomUp := planned.Clone()
	for pipeline := range a.free(planned) {
		a.candidates[pipeline] = a.find(bottomUp, pipeline)
		a.improve(bottomUp, pipeline, false)
	}
	// Pipelines that share nodes pass rows on for free, which no change to one pipeline alone discovers.
	starts := []*grid.Layout{bottomUp, a.moved(bottomUp, func(pipeline int) []grid.Worker { return planned.Allocation[pipeline] })}
	for _, pipeline := range a.heaviest(bottomUp) {
		starts = append(starts, a.moved(bottomUp, func(int) []grid.Worker { return bottomUp.Allocation[pipeline] }))
	}
	var incumbents []*incumbent
	for i, start := range starts {
		if i > 0 && a.spent() || slices.ContainsFunc(starts[:i], func(other *grid.Layout) bool { return same(other, start) }) {
			continue
		}
		incumbents = append(incumbents, &incumbent{margin: leastGain})
		if err := a.refine(start.Clone(), incumbents[len(incumbents)-1]); err != nil {
			return nil, api.GridTraffic{}, err
		}
	}
	best, err := a.bestByTrials(incumbents)
	return best, a.flood.traffic, err
}

func newAllocator(ctx context.Context, l *grid.Layout, method api.AllocationMethod) *allocator {
	edges := 0
	for _, outlets := range l.Outlets {
		edges += len(outlets)
	}
	return &allocator{
		ctx: ctx, method: method, candidates: make([][]grid.Node, len(l.Job)),
		accumulator: accumulator{nodes: len(l.Sites)}, flood: newFlood(l.Grid),
		workers: max(1, min(mostWorkers, int(math.Sqrt(mostChannels/float64(edges))))),
	}
}

func (a *allocator) spent() bool { return a.accumulator.work > effort }

// free yields the pipelines that are not pinned, producers first, until the context ends.
func (a *allocator) free(l *grid.Layout) iter.Seq[int] {
	return func(yield func(int) bool) {
		for pipeline := range l.Job {
			if a.ctx.Err() != nil || !l.Job[pipeline].Pinned() && !yield(pipeline) {
				return
			}
		}
	}
}

// heaviest returns the few free pipelines with the most work.
func (a *allocator) heaviest(l *grid.Layout) []int {
	const few = 2
	pipelines := slices.Collect(a.free(l))
	return leastBy(pipelines, few, func(pipeline int) (negative float64) {
		for _, edge := range l.Job[pipeline].Edges() {
			negative -= edge.Bytes
		}
		return negative
	})
}

// moved returns a layout with each free pipeline on other workers, as far as they may run it.
func (a *allocator) moved(from *grid.Layout, to func(pipeline int) []grid.Worker) *grid.Layout {
	l := from.Clone()
	if a.method == api.AllocateFastest {
		return l
	}
	for pipeline := range a.free(l) {
		nodes := slices.DeleteFunc(nodesOf(to(pipeline)), func(n grid.Node) bool {
			return a.method == api.AllocateAtData && !slices.Contains(a.candidates[pipeline], n) || !l.Fits(pipeline, n)
		})
		if len(nodes) > 0 {
			l.Allocation[pipeline] = l.Workers(distinct(nodes[:min(len(nodes), a.workers, l.Job[pipeline].MostWorkers)])...)
		}
	}
	return l
}

// refine places each pipeline again, now knowing where its output goes, until nothing moves.
func (a *allocator) refine(l *grid.Layout, best *incumbent) error {
	for pass, changed := 0, true; changed; pass++ {
		if err := best.offer(a.ctx, l); err != nil || pass == mostPasses {
			return err
		}
		changed = false
		for pipeline := range a.free(l) {
			changed = !a.spent() && a.improve(l, pipeline, true) || changed
		}
	}
	return nil
}

func same(a, b *grid.Layout) bool {
	return slices.EqualFunc(a.Allocation, b.Allocation, slices.Equal)
}

func nodesOf(workers []grid.Worker) []grid.Node {
	nodes := make([]grid.Node, len(workers))
	for i, w := range workers {
		nodes[i] = w.Node
	}
	return nodes
}
