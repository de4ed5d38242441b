package search

import (
	"context"
	"slices"

	"github.com/planfront/planfront/core/internal/opt/search/joins"
	"github.com/planfront/planfront/core/internal/warp"
)

// recall is one search's use of the caller's store.
//
// Whatever it supplies is what the search would have worked out, to the last bit,
// and is charged the steps that it first took. The search therefore takes the same
// course with any store, or none. What is stored depends on:
//
//	a block's orders and layout   its graph alone
//	a group's fronts and floors   its digest, the hosts and the network; fronts on the objective too
//	a whole result                the problem, the options, and every estimate that the search asked for
//
// Pruned fronts depend on the rest of the query, so they are kept only as part of a whole result.
type recall struct {
	store *warp.Store
	// network stands for the cost model and for who may send to whom.
	network warp.Digest
	fronts  *warp.Ledger[keptPoint]
	floors  *warp.Ledger[keptFloor]
	// graphs saves working out a graph's key again.
	graphs map[*joins.Graph]warp.Key
	// reusedFronts and reusedSteps count what earlier searches have supplied.
	reusedFronts int
	reusedSteps  int64
}

// runWarm is Run with a store.
func runWarm(ctx context.Context, problem *Problem, options Options) (*Result, error) {
	store, asked := options.Store, options
	asked.Store, asked.Progress = nil, nil
	key := warp.KeyOf("search", problem, asked)
	watched, w := watch(problem, store.Room())
	if earlier, found := warp.Get[*outcome](store, key); found && w.confirms(ctx, &earlier.testimony) {
		return earlier.reused(), nil
	}
	r := newRecall(store, key, problem)
	result, err := run(ctx, watched, options, r)
	if err != nil {
		return nil, err
	}
	r.fronts.Close()
	r.floors.Close()
	if !w.overflowed {
		store.Put(key, &outcome{*result, testimony{slices.Clone(w.questions), w.answers}})
	}
	result.Report.ReusedFronts, result.Report.ReusedSteps = r.reusedFronts, r.reusedSteps
	return result, nil
}

func newRecall(store *warp.Store, search warp.Key, problem *Problem) *recall {
	network := warp.KeyOf("network", problem.Model, problem.Coordinated).Digest()
	var scans []warp.Digest
	for _, op := range flatten(problem.Root) {
		if len(op.Replicas) > 0 {
			scans = append(scans, withFlow(network, &op.Output).Word(uint64(op.Replicas[0])))
		}
	}
	return &recall{
		store: store, network: network, graphs: map[*joins.Graph]warp.Key{},
		fronts: warp.OpenLedger[keptPoint](store, "fronts", search, scans),
		floors: warp.OpenLedger[keptFloor](store, "floors", search, scans),
	}
}

// outcome is a whole result, which holds for as long as the estimates behind it do.
type outcome struct {
	result Result
	testimony
}

// reused returns the result with all of it marked as reused.
func (o *outcome) reused() *Result {
	marked := func(roots []*Path) []*Path {
		roots = slices.Clone(roots)
		for i, root := range roots {
			if root != nil {
				roots[i] = new(*root)
				roots[i].Warp = true
			}
		}
		return roots
	}
	result := o.result
	result.Plans, result.Baselines = marked(result.Plans), marked(result.Baselines)
	result.Report.ReusedFronts, result.Report.ReusedSteps = 1, result.Report.Steps
	return &result
}

// Bytes implements warp.Value.
func (o *outcome) Bytes() int64 {
	bytes, seen := bytesOf[outcome](1)+bytesOf[uint64](len(o.questions)), map[*Path]bool{nil: true}
	var count func(nodes []*Path)
	count = func(nodes []*Path) {
		bytes += bytesOf[*Path](cap(nodes))
		for _, n := range nodes {
			if seen[n] {
				continue
			}
			seen[n] = true
			if bytes += bytesOf[Path](1) + bytesOf[uint64](len(n.Tables)+len(n.LeftTables)); n.Fetch != nil {
				bytes += bytesOf[Fetch](1)
			}
			count(n.Inputs)
		}
	}
	count(slices.Concat(o.result.Plans, o.result.Baselines))
	return bytes
}
