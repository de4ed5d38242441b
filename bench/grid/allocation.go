package main

import (
	"fmt"
	"strings"

	"github.com/planfront/planfront/bench/timing"
	"github.com/planfront/planfront/core/api"
)

// baselines compares latencies, and then messages and time with their bound.
func (b bench) baselines() {
	fmt.Println("\n| Nodes | Latency with `ira` | Join workers | `data` takes | `fastest` takes |\n|--:|--:|--:|--:|--:|")
	var effort strings.Builder
	var firstTime, firstBound float64
	for _, nodes := range sizes() {
		var latency, workers, data, fastest, messages, bound, seconds sample
		for seed := range b.seeds {
			r, start := request(nodes, 3, seed), timing.CPU()
			ira := allocate(r, nil)
			seconds.add((timing.CPU() - start).Seconds())
			latency.add(ira.Latency)
			workers.add(float64(len(joinTasks(ira))))
			messages.add(float64(ira.Messages))
			bound.add(ira.Traffic.Bound)
			r.Allocation = api.AllocateAtData
			data.add(allocate(r, nil).Latency / ira.Latency)
			r.Allocation = api.AllocateFastest
			fastest.add(allocate(r, nil).Latency / ira.Latency)
		}
		if firstTime == 0 {
			firstTime, firstBound = seconds.mean(), bound.mean()
		}
		fmt.Printf("| %d | %.0f s | %.0f | %s | %s |\n", nodes, latency.geometricMean(), workers.mean(), data.times(), fastest.times())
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
func (b bench) optimum() {
	fmt.Println("\n| Nodes | Joins | `ira` is above the optimum by | Within 5% |\n|--:|--:|--:|--:|")
	for _, size := range [][2]int{{6, 1}, {4, 2}, {3, 3}} {
		var ratios sample
		near := 0
		for seed := range 2 * b.seeds {
			r := request(size[0], size[1], seed)
			// A reducer would add operators, and with them too many allocations.
			r.Search.Reducers = new(false)
			ira := allocate(r, nil)
			r.Allocation = api.AllocateExhaustive
			if ratios.add(ira.Latency / allocate(r, nil).Latency); ratios[seed] <= 1.05 {
				near++
			}
		}
		fmt.Printf("| %d | %d | %s | %d of %d |\n", size[0], size[1], ratios.excess(), near, len(ratios))
	}
}
