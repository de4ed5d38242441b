package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

// endless is a number of generations that leaves it to the budget to end a run.
const endless = 100_000

func compareWithAuto(ctx context.Context, out io.Writer, budget int64, seeds, largest int) error {
	fmt.Fprintf(out, "auto and nsga2, %d steps each: latency, work and network on eight sites; means of %d chains, stars and trees each\n\n", budget, seeds)
	fmt.Fprintln(out, "| Tables | Reducers | Hypervolume, auto | nsga2 | auto ahead, level, behind | Million steps, auto | nsga2 | Seconds, auto | nsga2 |\n|---|---|---|---|---|---|---|---|---|")
	for _, tables := range []int{4, 8, 15, 30, 100, 1000} {
		for _, reducers := range []bool{false, true} {
			if tables > largest {
				return nil
			}
			if err := compareAtSize(ctx, out, tables, seeds, api.Search{Budget: budget, Reducers: &reducers, Generations: endless}); err != nil {
				return err
			}
		}
	}
	return nil
}

func compareAtSize(ctx context.Context, out io.Writer, tables, seeds int, search api.Search) error {
	var volumes, steps, seconds tally
	for _, shape := range []shape{chain, star, tree} {
		for seed := range seeds {
			s := query{shape: shape, tables: tables, sites: 8, replicas: 2}.scenario(seed)
			s.Search, search.Seed = search, search.Seed+1
			results, times, err := runEach(ctx, core.Optimize, s, api.Auto, api.NSGA2)
			if err != nil {
				return err
			}
			share := shares(results...)
			volumes.add(share[0], share[1])
			steps.add(float64(results[0].Search.Steps)/1e6, float64(results[1].Search.Steps)/1e6)
			seconds.add(times[0], times[1])
		}
	}
	fmt.Fprintf(out, "| %d | %t | %.3f | %.3f | %d, %d, %d | %.2f | %.1f | %.2f | %.2f |\n", tables, *search.Reducers, volumes.mean(0), volumes.mean(1),
		volumes.ahead, volumes.level, volumes.behind, steps.mean(0), steps.mean(1), seconds.mean(0), seconds.mean(1))
	return nil
}

func compareWithGA(ctx context.Context, out io.Writer, seeds int) error {
	fmt.Fprintf(out, "\ndqpg with default settings: trees of tables with four replicas on 20 sites; means of %d seeds\n\n", seeds)
	fmt.Fprintln(out, "| Tables | Hypervolume, nsga2 | ga | nsga2 ahead, level, behind | Least TCC + TPC, nsga2 over ga | nsga2 ahead, level, behind |\n|---|---|---|---|---|---|")
	for _, tables := range []int{6, 10, 15, 20} {
		var volumes, sums tally
		for seed := range seeds {
			results, _, err := runEach(ctx, core.DQPG, query{shape: tree, tables: tables, sites: 20, replicas: 4}.scenario(seed), api.NSGA2, api.GA)
			if err != nil {
				return err
			}
			share := shares(results...)
			volumes.add(share[0], share[1])
			sums.add(-math.Log(leastSum(results[0])), -math.Log(leastSum(results[1])))
		}
		fmt.Fprintf(out, "| %d | %.3f | %.3f | %d, %d, %d | %.3f | %d, %d, %d |\n", tables, volumes.mean(0), volumes.mean(1),
			volumes.ahead, volumes.level, volumes.behind, math.Exp(sums.mean(1)-sums.mean(0)), sums.ahead, sums.level, sums.behind)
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

type operation func(context.Context, api.Scenario, core.Options) (*api.Result, error)

func runEach(ctx context.Context, plan operation, s api.Scenario, methods ...api.Method) (results []*api.Result, seconds []float64, err error) {
	for _, s.Search.Method = range methods {
		start := time.Now()
		result, err := plan(ctx, s, core.Options{})
		if err != nil {
			return nil, nil, fmt.Errorf("%s on %d tables: %w", s.Search.Method, len(s.Tables), err)
		}
		results, seconds = append(results, result), append(seconds, time.Since(start).Seconds())
	}
	return results, seconds, nil
}
