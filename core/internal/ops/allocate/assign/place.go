// Package assign chooses the nodes that run a job's stages, after Cokuslu and others.
//
//   - SJORA places one stage: its sources flood probes to find candidates, and
//     workers are added while the estimated duration falls.
//   - IRA repeats that up the tree, as a result has no place until its producer has one.
//   - FTRA gives each worker a standby.
//
// The estimate, the choice of workers and the passes that refine IRA's first answer are this project's own.
package assign

import (
	"context"
	"math"
	"slices"

	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

const (
	// mostWorkers caps a stage's workers, and mostChannels lowers that for a large job.
	mostWorkers  = 32
	mostChannels = 40_000
	// mostPasses caps the passes that place each stage again, given its neighbours.
	mostPasses = 3
	// effort is the work, in loads added up, after which nothing more is refined.
	effort = 300_000_000
)

// Method says among which nodes, and how, workers are chosen.
type Method uint8

// The methods. The two baselines get all of IRA's search that their rule leaves room for.
const (
	IRA Method = iota
	// AtData takes only nodes that store the query's data.
	AtData
	// Fastest takes the fastest nodes wherever they are, as many as pay.
	Fastest
)

// Discovery counts the messages that found the candidates.
type Discovery struct {
	Probes, Replies int
	// Bound is the sum of n·N² over the stages, for n sources and N nodes.
	Bound float64
}

type allocator struct {
	ctx    context.Context
	method Method
	// candidates holds those of each stage that is free to move.
	candidates [][]grid.Node
	workers    int
	ledger     ledger
	flood      flood
	// rehearsed counts the events of rehearsals.
	rehearsed int
}

// Allocate returns the best layout that the method finds. Each stage must fit where it was planned.
func Allocate(ctx context.Context, planned *grid.Layout, method Method) (*grid.Layout, Discovery, error) {
	a := newAllocator(ctx, planned, method)
	bottomUp := planned.Clone()
	for stage := range a.free(planned) {
		a.candidates[stage] = a.find(bottomUp, stage)
		a.improve(bottomUp, stage, false)
	}
	// Stages that share nodes pass rows on for free, which no change to one stage alone discovers.
	starts := []*grid.Layout{bottomUp, a.moved(bottomUp, func(stage int) []grid.Worker { return planned.Allocation[stage] })}
	for _, stage := range a.heaviest(bottomUp) {
		starts = append(starts, a.moved(bottomUp, func(int) []grid.Worker { return bottomUp.Allocation[stage] }))
	}
	var finalists []*contest
	for i, start := range starts {
		if i > 0 && a.spent() || slices.ContainsFunc(starts[:i], func(other *grid.Layout) bool { return same(other, start) }) {
			continue
		}
		finalists = append(finalists, &contest{margin: leastGain})
		if err := a.refine(start.Clone(), finalists[len(finalists)-1]); err != nil {
			return nil, Discovery{}, err
		}
	}
	best, err := a.rehearseAll(finalists)
	return best, a.flood.Discovery, err
}

func newAllocator(ctx context.Context, l *grid.Layout, method Method) *allocator {
	edges := 0
	for _, outlets := range l.Outlets {
		edges += len(outlets)
	}
	return &allocator{
		ctx: ctx, method: method, candidates: make([][]grid.Node, len(l.Job)), ledger: ledger{nodes: len(l.Sites)}, flood: newFlood(l.Grid),
		workers: max(1, min(mostWorkers, int(math.Sqrt(mostChannels/float64(edges))))),
	}
}

func (a *allocator) spent() bool { return a.ledger.work > effort }

// free yields the stages that are not pinned, producers first, until the context ends.
func (a *allocator) free(l *grid.Layout) func(func(int) bool) {
	return func(yield func(int) bool) {
		for stage := range l.Job {
			if a.ctx.Err() != nil || !l.Job[stage].Pinned() && !yield(stage) {
				return
			}
		}
	}
}

// heaviest returns the few free stages with the most work.
func (a *allocator) heaviest(l *grid.Layout) []int {
	const few = 2
	stages := slices.Collect(a.free(l))
	return leastBy(stages, few, func(stage int) (negative float64) {
		for _, edge := range l.Job[stage].Edges() {
			negative -= edge.Bytes
		}
		return negative
	})
}

// moved returns a layout with each free stage on other workers, as far as they may run it.
func (a *allocator) moved(from *grid.Layout, to func(stage int) []grid.Worker) *grid.Layout {
	l := from.Clone()
	if a.method == Fastest {
		return l
	}
	for stage := range a.free(l) {
		nodes := slices.DeleteFunc(nodesOf(to(stage)), func(n grid.Node) bool {
			return a.method == AtData && !slices.Contains(a.candidates[stage], n) || !l.Fits(stage, n)
		})
		if len(nodes) > 0 {
			l.Allocation[stage] = l.Workers(distinct(nodes[:min(len(nodes), a.workers, l.Job[stage].MostWorkers)])...)
		}
	}
	return l
}

// refine places each stage again, now knowing where its output goes, until nothing moves.
func (a *allocator) refine(l *grid.Layout, best *contest) error {
	for pass, changed := 0, true; changed; pass++ {
		if err := best.enter(a.ctx, l); err != nil || pass == mostPasses {
			return err
		}
		changed = false
		for stage := range a.free(l) {
			changed = !a.spent() && a.improve(l, stage, true) || changed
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
