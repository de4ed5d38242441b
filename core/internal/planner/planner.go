// Package planner is the pipeline from a scenario to its result.
//
//	scenario ─▶ catalog ─▶ bind ─▶ rewrite ─▶ estimate ─▶ search ─▶ result
//
// The search knows nothing of SQL, so the planner translates both ways. It
// turns the rewritten tree into a search.Problem, and keeps an origin for each
// of the problem's nodes. With those it turns every plan back into a tree for
// people, and into an algebra tree in the plan's join order, from which the
// plan's SQL is written.
package planner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/joinindex"
	"github.com/planfront/planfront/core/internal/opt/estimate"
	"github.com/planfront/planfront/core/internal/opt/evolve"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
	"github.com/planfront/planfront/core/internal/opt/search"
	"github.com/planfront/planfront/core/internal/scenario"
	"github.com/planfront/planfront/core/internal/sql/bind"
	"github.com/planfront/planfront/core/internal/sql/unparse"
	"github.com/planfront/planfront/core/internal/warp"
)

// Optimize plans a scenario. Limits must have no zero field; progress may be nil.
func Optimize(ctx context.Context, s api.Scenario, limits api.Limits, progress func(api.Progress)) (*api.Result, error) {
	return OptimizeWith(ctx, nil, s, limits, progress)
}

// OptimizeWith is Optimize with a store of earlier work, which may be nil.
func OptimizeWith(ctx context.Context, store *warp.Store, s api.Scenario, limits api.Limits, progress func(api.Progress)) (*api.Result, error) {
	if err := scenario.Check(s, limits); err != nil {
		return nil, err
	}
	p, err := prepareWith(ctx, store, s, limits)
	if err != nil {
		return nil, err
	}
	found, err := p.search(ctx, store, limits, progress)
	if err != nil {
		return nil, err
	}
	return p.result(ctx, found, false)
}

// Gathered returns, for each site, the quickest plan that runs all but its scans there.
func Gathered(ctx context.Context, s api.Scenario, limits api.Limits) ([]api.Plan, error) {
	if err := scenario.Check(s, limits); err != nil {
		return nil, err
	}
	p, err := prepare(ctx, s, limits)
	if err != nil {
		return nil, err
	}
	p.baselines = nil
	for _, site := range p.problem.Sites {
		p.baselines = append(p.baselines, baseline{site, "run at " + p.network.Sites[site].Name})
	}
	found, err := p.search(ctx, nil, limits, nil)
	if err != nil {
		return nil, err
	}
	result, err := p.result(ctx, found, false)
	if err != nil {
		return nil, err
	}
	return result.Baselines, nil
}

// search returns a front of at least one plan.
func (p *prepared) search(ctx context.Context, store *warp.Store, limits api.Limits, progress func(api.Progress)) (*search.Result, error) {
	s := p.scenario
	options := searchOptions(s.Search, limits)
	options.Objectives, options.Store = p.common.Objectives, store
	for _, b := range p.baselines {
		options.Baselines = append(options.Baselines, b.site)
	}
	options.Max, options.Reducers = s.Max, len(p.problem.Sites) > 1 && (s.Search.Reducers == nil || *s.Search.Reducers)
	if options.Reducers {
		p.addAlternatives(s.KnownRows)
	}
	options.Reducers = p.addJoinIndexes(ctx, s.KnownRows, options.Reducers)
	if progress != nil {
		options.Progress = func(report api.Progress, early *search.Result) {
			if early != nil {
				report.Early, _ = p.result(ctx, early, true) // the search sees a cancellation itself
			}
			progress(report)
		}
	}
	found, err := search.Run(ctx, p.problem, options)
	if err != nil {
		return nil, explain(err, options, limits)
	}
	if len(found.Plans) == 0 {
		return nil, cmp.Or(ctx.Err(), p.impossible(ctx, found, options))
	}
	if len(p.otherCopies) > 0 {
		found.Report.Bound = 0 // it was proved for one choice of copies
	}
	return found, nil
}

// prepared is a query that is ready to be searched.
type prepared struct {
	*translation
	scenario *api.Scenario
	// common holds the fields of the result that do not depend on the search.
	common api.Result
}

func prepare(ctx context.Context, s api.Scenario, limits api.Limits) (*prepared, error) {
	return prepareWith(ctx, nil, s, limits)
}

func prepareWith(ctx context.Context, store *warp.Store, s api.Scenario, limits api.Limits) (*prepared, error) {
	cat, err := catalogOf(ctx, s, limits, store)
	if err != nil {
		return nil, err
	}
	q, queryWarnings, err := bind.Query(s.SQL, cat.Catalog, limits)
	if err != nil {
		return nil, err
	}
	written := q.Root
	steps, err := rewrite.Apply(ctx, q)
	if err != nil {
		return nil, err
	}
	estimator, err := estimate.New(q, s.KnownRows)
	if err != nil {
		return nil, err
	}
	t, err := translate(q, estimator, &cat.Network, constraints{residencies(q.Root), s.Search.ReadOnly})
	if err != nil {
		return nil, err
	}
	if t.joinIndexes, err = joinindex.Declared(ctx, s.JoinIndexes, cat.Catalog, limits); err != nil {
		return nil, err
	}
	if t.staged = s.Stages; t.staged {
		t.aliases = soleAliases(q.Root)
	}
	common := api.Result{Objectives: slices.Clone(s.Objectives), Client: t.siteName(cat.Network.Client), Warnings: []string{}}
	if len(s.Objectives) == 0 {
		common.Objectives = []api.Objective{api.Latency, api.Work, api.Network}
	}
	for _, site := range cat.Network.Sites {
		common.Sites = append(common.Sites, site.Name)
	}
	common.Query, common.Rewrites = unparse.Rewrites(q, written, steps)
	common.Warnings = append(common.Warnings, slices.Concat(cat.warnings, queryWarnings, t.warnings(), estimator.Warnings())...)
	p := &prepared{translation: t, scenario: &s, common: common}
	if s.Stages {
		p.common.Basis = p.basis(cat.Catalog, limits)
	}
	return p, ctx.Err()
}

func searchOptions(s api.Search, limits api.Limits) search.Options {
	budget := int64(search.DefaultBudget)
	if search.Strict(s.Method) || s.Method == api.NSGA2 {
		budget = search.DefaultStrictBudget
	}
	return search.Options{
		Method:    cmp.Or(s.Method, api.Auto),
		Bound:     cmp.Or(s.Bound, search.DefaultBound),
		Budget:    cmp.Or(s.Budget, min(budget, limits.Budget)),
		MaxBytes:  limits.SearchBytes,
		Evolution: evolve.SettingsOf(s),
		LeftDeep:  s.LeftDeep,
	}
}

// explain turns a limit that stopped the search into advice.
func explain(err error, options search.Options, limits api.Limits) error {
	const advice = `use the method "auto", which settles for what fits`
	switch {
	case errors.Is(err, search.ErrMemory):
		message := fmt.Sprintf("%s search needs more memory than the limit search_bytes of %d; %s", options.Method, limits.SearchBytes, advice)
		return &api.Error{Code: api.LimitExceeded, Path: "search.method", Message: message}
	case errors.Is(err, search.ErrBudget):
		message := fmt.Sprintf("%s search needs more than its budget of %d steps; %s", options.Method, options.Budget, advice)
		if options.Budget < limits.Budget {
			message += ", or raise search.budget"
		}
		return &api.Error{Code: api.BudgetExceeded, Path: "search.method", Message: message}
	}
	return err
}
