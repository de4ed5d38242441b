package dqpg

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/optimize"
	"github.com/planfront/planfront/core/internal/opt"
	"github.com/planfront/planfront/core/internal/opt/evolve"
	"github.com/planfront/planfront/core/internal/opt/search"
)

// Run chooses the replicas of a scenario's tables. Limits must have no zero field; progress may be nil.
func Run(ctx context.Context, s api.Scenario, limits api.Limits, progress func(api.Progress)) (*api.Result, error) {
	if err := check(s, limits); err != nil {
		return nil, err
	}
	warnings := ignored(&s)
	s.Objectives, s.Robustness, s.Via = []api.Objective{api.TCC, api.TPC}, false, api.ViaFDW
	query, err := optimize.Prepare(ctx, s, limits, nil)
	if err != nil {
		return nil, err
	}
	query.Warn(warnings...)
	q, err := asInnerJoin(query.Problem)
	if err != nil {
		return nil, err
	}
	o := options{
		Method: cmp.Or(s.Search.Method, api.NSGA2), Evolution: evolve.SettingsOf(s.Search), Top: s.Search.Top,
		Budget: cmp.Or(s.Search.Budget, min(search.DefaultStrictBudget, limits.Budget)), Progress: progress,
	}
	plans, report, err := selectSites(ctx, q.selectionProblem(), o)
	switch {
	case errors.Is(err, search.ErrBudget):
		return nil, opt.OverBudget(api.Exact, o.Budget, limits)
	case err != nil:
		return nil, err
	case len(plans) == 0:
		return nil, opt.Impossible("tables", "no choice of replicas that %s search tried keeps to every stay_in over the allowed links; optimize has more plans to choose from", report.Method)
	case int64(len(plans))*int64(query.Problem.Operators())*tourBytes > limits.SearchBytes:
		message := fmt.Sprintf("%d plans need more memory than the limit search_bytes of %d; ask for fewer with search.top", len(plans), limits.SearchBytes)
		return nil, &api.Error{Code: api.LimitExceeded, Path: "search.top", Message: message}
	}
	result, err := query.Result(ctx, q.front(plans, report))
	if err != nil {
		return nil, err
	}
	for i, p := range plans {
		written := &result.Plans[i]
		written.Cost.TCC, written.Cost.TPC, written.Summary = &p.Cost[TCC], &p.Cost[TPC], q.itinerary(p)
	}
	return result, nil
}

// tourBytes is what one table of one plan takes once it is written out with its join.
const tourBytes = 4000
