// Command evolve compares the fronts of auto and nsga2 at equal work, and those
// of NSGA-II and the single-objective GA on dqpg. Run it as ./build.sh bench evolve [flags].
package main

import (
	"context"
	"flag"
	"fmt"
	"math"

	"github.com/planfront/planfront/bench/harness"
	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

func main() {
	ample := flag.Int64("ample", 10_000_000, "`steps` of the longer run of nsga2")
	queries := flag.Int("queries", 3, "`number` of queries of each shape and size, for auto and nsga2")
	largest := flag.Int("largest", 1000, "most `tables` in a query, for auto and nsga2")
	seeds := flag.Int("seeds", 20, "`number` of queries of each size, for dqpg")
	harness.Main("evolve", func(ctx context.Context) {
		harness.Require(*queries >= 1 && *seeds >= 1, "-queries and -seeds must be at least 1")
		compareWithAuto(ctx, *ample, *queries, *largest)
		compareWithGA(ctx, *seeds)
	})
}

// endless is a number of generations that leaves it to the budget to end a run.
const endless = 100_000

func compareWithAuto(ctx context.Context, ample int64, seeds, largest int) {
	fmt.Printf("auto and nsga2: latency, work and network on eight sites; means of %d chains, stars and trees each\n\n", seeds)
	fmt.Printf("| Tables | Steps of auto | Hypervolume, auto | nsga2, as many steps | auto ahead, level, behind | nsga2, %d steps | auto ahead, level, behind |\n", ample)
	fmt.Println("|---|---|---|---|---|---|---|")
	for _, tables := range []int{4, 8, 15, 30, 100, 1000} {
		if tables > largest {
			break
		}
		var steps int64
		var equal, longer tally
		for _, shape := range []shape{chain, star, tree} {
			for seed := range seeds {
				results := race(ctx, query{shape: shape, tables: tables, sites: 8, replicas: 2}.scenario(seed), ample)
				share := shares(results...)
				equal.add(share[0], share[1])
				longer.add(share[0], share[2])
				steps += results[0].Search.Steps
			}
		}
		fmt.Printf("| %d | %d | %.3f | %.3f | %v | %.3f | %v |\n", tables, steps/int64(equal.count()), equal.mean(0), equal.mean(1), equal, longer.mean(1), longer)
	}
}

// race returns the fronts of auto, of nsga2 with the steps that auto took, and of nsga2 with ample steps.
func race(ctx context.Context, s api.Scenario, ample int64) []*api.Result {
	results := []*api.Result{harness.Optimize(ctx, s, nil)}
	s.Search.Method, s.Search.Generations = api.NSGA2, endless
	for _, s.Search.Budget = range []int64{results[0].Search.Steps, ample} {
		result := harness.Optimize(ctx, s, nil)
		harness.Require(result.Search.Method == api.NSGA2, "nsga2 finds no plan for %d tables in %d steps", len(s.Tables), s.Search.Budget)
		results = append(results, result)
	}
	return results
}

func compareWithGA(ctx context.Context, seeds int) {
	fmt.Printf("\ndqpg with default settings: trees of tables with four replicas on 20 sites; means of %d seeds\n\n", seeds)
	fmt.Println("| Tables | Hypervolume, nsga2 | ga | nsga2 ahead, level, behind | Least TCC + TPC, nsga2 over ga | nsga2 ahead, level, behind |\n|---|---|---|---|---|---|")
	for _, tables := range []int{6, 10, 15, 20} {
		var volumes, sums tally
		for seed := range seeds {
			s := query{shape: tree, tables: tables, sites: 20, replicas: 4}.scenario(seed)
			var results []*api.Result
			for _, s.Search.Method = range []api.Method{api.NSGA2, api.GA} {
				results = append(results, harness.Must(core.DQPG(ctx, s, core.Options{})))
			}
			share := shares(results...)
			volumes.add(share[0], share[1])
			sums.add(-math.Log(leastSum(results[0])), -math.Log(leastSum(results[1])))
		}
		fmt.Printf("| %d | %.3f | %.3f | %v | %.3f | %v |\n", tables, volumes.mean(0), volumes.mean(1), volumes, math.Exp(sums.mean(1)-sums.mean(0)), sums)
	}
}

func leastSum(result *api.Result) float64 {
	least := math.Inf(1)
	for _, plan := range result.Plans {
		least = min(least, plan.Cost.Of(api.TCC)+plan.Cost.Of(api.TPC))
	}
	return least
}
