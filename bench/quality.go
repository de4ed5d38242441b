package main

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/planfront/planfront/bench/harness"
	"github.com/planfront/planfront/bench/timing"
	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

// compareWithExact prints how far the fronts of some runs are from the exact ones, where a budget covers those.
func compareWithExact(ctx context.Context, queries []api.Scenario, runs []timing.Run, budget int64) {
	const target = 1.05
	var computed, within int
	worst, worstTitle := 0.0, ""
	for i, s := range queries {
		s.Search = api.Search{Method: api.Exact, Budget: budget}
		exact, err := core.Optimize(ctx, s, core.Options{})
		if fault, ok := errors.AsType[*api.Error](err); ok && (fault.Code == api.BudgetExceeded || fault.Code == api.LimitExceeded) {
			continue
		}
		harness.Require(err == nil, "%s: %v", s.Title, err)
		factor := distance(runs[i].Front, exact)
		computed++
		if factor <= target {
			within++
		}
		if factor > worst {
			worst, worstTitle = factor, s.Title
		}
	}
	fmt.Printf("%d exact fronts fit %d steps; the default search is within %g of %d, and furthest on %s, at %.3f\n", computed, budget, target, within, worstTitle, worst)
}

// distance returns the least factor within which a front matches every plan of a result.
func distance(front []api.Cost, result *api.Result) float64 {
	distance := 1.0
	for _, plan := range result.Plans {
		nearest := math.Inf(1)
		for _, c := range front {
			factor := 1.0
			for _, objective := range result.Objectives {
				if own, other := c.Of(objective), plan.Cost.Of(objective); own > other {
					factor = max(factor, own/other)
				}
			}
			nearest = min(nearest, factor)
		}
		distance = max(distance, nearest)
	}
	return distance
}
