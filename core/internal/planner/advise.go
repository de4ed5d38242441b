package planner

import (
	"context"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/joinindex"
	"github.com/planfront/planfront/core/internal/opt/search"
)

// adviceSteps is about the most work that the adviser spends on searches.
const adviceSteps = 4 * search.DefaultBudget

// Advise weighs join indexes for queries that each can be planned in the scenario. Limits must have no zero field.
func Advise(
	ctx context.Context, s api.Scenario, queries []string, frequencies []float64, objective api.Objective, options api.AdviceOptions, limits api.Limits,
) (advice []api.JoinIndexAdvice, warnings []string, err error) {
	return joinindex.Advise(ctx, joinindex.Workload{
		Scenario: s, Queries: queries, Frequencies: frequencies, Objective: objective, Options: options,
		Optimize: func(ctx context.Context, s api.Scenario) (*api.Result, error) { return Optimize(ctx, s, limits, nil) },
	}, min(adviceSteps, limits.Budget), limits)
}
