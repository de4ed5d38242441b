package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/planfront/planfront/bench/harness"
	"github.com/planfront/planfront/bench/stats"
	"github.com/planfront/planfront/bench/timing"
	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

// baselines compares latencies, and then messages and time with their bound.
func (b bench) baselines(ctx context.Context) {
	fmt.Println("\n| Nodes | Latency with `ira` | Join workers | `data` takes | `fastest` takes |\n|--:|--:|--:|--:|--:|")
	var effort strings.Builder
	var firstTime, firstBound float64
	for _, nodes := range sizes() {
		var latency, workers, data, fastest, messages, bound, seconds sample
		for seed := range b.seeds {
			r, start := request(nodes, 3, seed), timing.CPU()
			ira := allocate(ctx, r, nil)
			seconds.add((timing.CPU() - start).Seconds())
			latency.add(ira.Latency)
			workers.add(float64(len(joinTasks(ira))))
			messages.add(float64(ira.Messages))
			bound.add(ira.Traffic.Bound)
			r.Allocation = api.AllocateAtData
			data.add(allocate(ctx, r, nil).Latency / ira.Latency)
			r.Allocation = api.AllocateFastest
			fastest.add(allocate(ctx, r, nil).Latency / ira.Latency)
		}
		if firstTime == 0 {
			firstTime, firstBound = seconds.mean(), bound.mean()
		}
		fmt.Printf("| %d | %.0f s | %.0f | %s | %s |\n", nodes, stats.GeometricMean(latency), workers.mean(), data.times(), fastest.times())
		fmt.Fprintf(&effort, "| %d | %.0f | %.3g | %.0f ms | %.1f× | %.0f× |\n",
			nodes, messages.mean(), bound.mean(), 1000*seconds.mean(), seconds.mean()/firstTime, bound.mean()/firstBound)
	}
	fmt.Println("\n| Nodes | Messages | Bound, Σ n·N² | CPU time | Time grows | Bound grows |\n|--:|--:|--:|--:|--:|--:|")
	fmt.Print(effort.String())
}

func joinTasks(result *api.AllocateResult) (joins []api.GridTask) {
	for _, task := range result.Tasks {
		if task.Op == "join" {
			joins = append(joins, task)
		}
	}
	return joins
}

// optimum compares with the quickest of all allocations, each of which is simulated.
func (b bench) optimum(ctx context.Context) {
	fmt.Println("\n| Nodes | Joins | `ira` is above the optimum by | Within 5% |\n|--:|--:|--:|--:|")
	for _, size := range [][2]int{{9, 1}, {5, 2}, {4, 3}} {
		var ratios sample
		near := 0
		for seed := range b.seeds {
			r := withOneGroup(request(size[0], size[1], seed))
			ira := allocate(ctx, r, nil)
			r.Allocation = api.AllocateExhaustive
			ratios.add(ira.Latency / allocate(ctx, r, nil).Latency)
			if ratios[seed] <= 1.05 {
				near++
			}
		}
		fmt.Printf("| %d | %d | %s | %d of %d |\n", size[0], size[1], ratios.excess(), near, len(ratios))
	}
}

// withOneGroup leaves only the joins to be split among workers, which lets the exhaustive search afford more nodes.
func withOneGroup(r api.AllocateRequest) api.AllocateRequest {
	generated := harness.Must(core.GenerateGrid(*r.Generate, api.Limits{}))
	_, from, _ := strings.Cut(generated.SQL, "\n")
	from, kinds, _ := strings.Cut(from, "group by ")
	r.SQL, r.Search.Reducers = "select sum("+strings.ReplaceAll(kinds, ",", " +")+") "+from, new(false)
	return r
}
