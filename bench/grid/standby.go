package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

// often is the number of checkpoint intervals in a run, when they are forced.
const often = 20

// standbys measures what they cost without a failure, and what they save with one.
func (b bench) standbys(ctx context.Context) {
	fmt.Printf("\n| Nodes | Standbys add | Checkpoints | With one every %d%% of the run | Checkpoints |\n|--:|--:|--:|--:|--:|\n", 100/often)
	var recoveries strings.Builder
	store := core.NewStore(64 << 20)
	for _, nodes := range sizes() {
		var young, forced, youngCount, forcedCount sample
		var delays [3]sample
		for seed := range b.seeds {
			plain := request(nodes, 3, seed)
			standby, restart := plain, plain
			standby.Standby, restart.Restart = true, true
			calm, frequent := allocate(ctx, plain, store), standby
			frequent.CheckpointSeconds = new(calm.Latency / often)
			protected, stressed := allocate(ctx, standby, store), allocate(ctx, frequent, store)
			young.add(protected.Latency / calm.Latency)
			forced.add(stressed.Latency / calm.Latency)
			youngCount.add(float64(protected.Traffic.Checkpoints))
			forcedCount.add(float64(stressed.Traffic.Checkpoints))
			for _, failure := range b.failures(calm, seed) {
				for i, r := range []api.AllocateRequest{standby, frequent, restart} {
					r.Failures = []api.GridFailure{failure}
					delays[i].add(allocate(ctx, r, store).Latency / calm.Latency)
				}
			}
		}
		fmt.Printf("| %d | %s | %.1f | %s | %.0f |\n", nodes, young.excess(), youngCount.mean(), forced.excess(), forcedCount.mean())
		fmt.Fprintf(&recoveries, "| %d | %s | %s | %s |\n", nodes, delays[0].excess(), delays[1].excess(), delays[2].excess())
	}
	fmt.Println("\n| Nodes | A crash adds, with standbys | With frequent checkpoints | With a restart |\n|--:|--:|--:|--:|")
	fmt.Print(recoveries.String())
}

// failures picks random join workers, each at a random moment of its task.
func (b bench) failures(calm *api.AllocateResult, seed int) (failures []api.GridFailure) {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	tasks := slices.DeleteFunc(joinTasks(calm), func(task api.GridTask) bool { return task.Site == calm.Client })
	for range min(b.crashes, len(tasks)) {
		task := tasks[random.IntN(len(tasks))]
		failures = append(failures, api.GridFailure{Site: task.Site, At: task.Start + random.Float64()*(task.End-task.Start)})
	}
	return failures
}
