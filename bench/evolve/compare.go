package main

import (
	"context"
	"fmt"
	"io"
	"math"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

// endless is a number of generations that leaves it to the budget to end a run.
const endless = 100_000

func compareWithAuto(ctx context.Context, out io.Writer, ample int64, seeds, largest int) error {
	fmt.Fprintf(out, "auto and nsga2: latency, work and network on eight sites; means of %d chains, stars and trees each\n\n", seeds)
	fmt.Fprintf(out, "| Tables | Steps of auto | Hypervolume, auto | nsga2, as many steps | auto ahead, level, behind | nsga2, %d steps | auto ahead, level, behind |\n", ample)
	fmt.Fprintln(out, "|---|---|---|---|---|---|---|")
	for _, tables := range []int{4, 8, 15, 30, 100, 1000} {
		if tables > largest {
			break
		}
		var steps int64
		var equal, longer tally
		for _, shape := range []shape{chain, star, tree} {
			for seed := range seeds {
				results, err := race(ctx, query{shape: shape, tables: tables, sites: 8, replicas: 2}.scenario(seed), ample)
				if err != nil {
					return err
				}
				share := shares(results...)
				equal.add(share[0], share[1])
				longer.add(share[0], share[2])
				steps += results[0].Search.Steps
			}
		}
		fmt.Fprintf(out, "| %d | %d | %.3f | %.3f | %v | %.3f | %v |\n", tables, steps/int64(equal.count()), equal.mean(0), equal.mean(1), equal, longer.mean(1), longer)
	}
	return nil
}

// race returns the fronts of auto, of nsga2 with the steps that auto took, and of nsga2 with ample steps.
func race(ctx context.Context, s api.Scenario, ample int64) ([]*api.Result, error) {
	auto, err := core.Optimize(ctx, s, core.Options{})
	if err != nil {
		return nil, err
	}
	results := []*api.Result{auto}
	s.Search.Method, s.Search.Generations = api.NSGA2, endless
	for _, s.Search.Budget = range []int64{auto.Search.Steps, ample} {
		result, err := core.Optimize(ctx, s, core.Options{})
		if err != nil {
			return nil, err
		} else if result.Search.Method != api.NSGA2 {
			return nil, fmt.Errorf("nsga2 finds no plan for %d tables in %d steps", len(s.Tables), s.Search.Budget)
		}
		results = append(results, result)
	}
	return results, nil
}

func compareWithGA(ctx context.Context, out io.Writer, seeds int) error {
	fmt.Fprintf(out, "\ndqpg with default settings: trees of tables with four replicas on 20 sites; means of %d seeds\n\n", seeds)
	fmt.Fprintln(out, "| Tables | Hypervolume, nsga2 | ga | nsga2 ahead, level, behind | Least TCC + TPC, nsga2 over ga | nsga2 ahead, level, behind |\n|---|---|---|---|---|---|")
	for _, tables := range []int{6, 10, 15, 20} {
		var volumes, sums tally
		for seed := range seeds {
			s := query{shape: tree, tables: tables, sites: 20, replicas: 4}.scenario(seed)
			var results []*api.Result
			for _, s.Search.Method = range []api.Method{api.NSGA2, api.GA} {
				result, err := core.DQPG(ctx, s, core.Options{})
				if err != nil {
					return err
				}
				results = append(results, result)
			}
			share := shares(results...)
			volumes.add(share[0], share[1])
			sums.add(-math.Log(leastSum(results[0])), -math.Log(leastSum(results[1])))
		}
		fmt.Fprintf(out, "| %d | %.3f | %.3f | %v | %.3f | %v |\n", tables, volumes.mean(0), volumes.mean(1), volumes, math.Exp(sums.mean(1)-sums.mean(0)), sums)
	}
	return nil
}

func leastSum(result *api.Result) float64 {
	least := math.Inf(1)
	for _, plan := range result.Plans {
		least = min(least, plan.Cost.Of(api.TCC)+plan.Cost.Of(api.TPC))
	}
	return least
}
