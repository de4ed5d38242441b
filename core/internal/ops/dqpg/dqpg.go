package dqpg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/optimize"
	"github.com/planfront/planfront/core/internal/opt"
	"github.com/planfront/planfront/core/internal/opt/evolve"
	"github.com/planfront/planfront/core/internal/opt/search"
	"github.com/planfront/planfront/core/internal/scenario"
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
	selection := &searcher{
		innerJoin: q, ctx: ctx, progress: progress, method: cmp.Or(s.Search.Method, api.NSGA2), evolution: evolve.SettingsOf(s.Search),
		best: shortlist{top: s.Search.Top}, budget: cmp.Or(s.Search.Budget, min(search.DefaultStrictBudget, limits.Budget)),
	}
	plans, report, err := selection.run()
	switch {
	case errors.Is(err, search.ErrBudget):
		return nil, opt.OverBudget(api.Exact, selection.budget, limits)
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

// check lets the objectives of optimize
// pass, so that one scenario can serve both, but not a promise that dqpg would break.
func check(s api.Scenario, limits api.Limits) error {
	err := scenario.CheckWith(s, limits, append(api.Objectives(), api.TCC, api.TPC), []api.Method{api.NSGA2, api.GA, api.Exact, api.Auto})
	switch {
	case err != nil:
		return err
	case s.Max != api.Max{}:
		return &api.Error{Code: api.Unsupported, Path: "max", Message: "dqpg cannot keep to max; optimize can"}
	case s.Search.ReadOnly:
		return &api.Error{Code: api.Unsupported, Path: "search.read_only", Message: "dqpg passes rows from site to site, which read_only forbids"}
	}
	return nil
}

// ignored warns of the fields that only optimize heeds.
func ignored(s *api.Scenario) (warnings []string) {
	if slices.ContainsFunc(s.Objectives, func(o api.Objective) bool { return o != api.TCC && o != api.TPC }) {
		warnings = append(warnings, `"objectives" is ignored, because dqpg always minimizes tcc and tpc`)
	}
	if s.Robustness {
		warnings = append(warnings, `"robustness" is ignored, because only optimize computes it`)
	}
	return warnings
}
