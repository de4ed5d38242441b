package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/core/live"
	"github.com/planfront/planfront/internal/postgres"
)

// choice is a plan that nothing known keeps from running.
type choice struct {
	api.Plan
	name    string
	options postgres.Options
}

// unfitPlan is a plan that its sites turned down.
type unfitPlan struct {
	stages []api.Stage
	reason error
}

// substitutes reports whether --pick asks for the best plan by some measure, rather than for one plan.
func (r *runner) substitutes() bool {
	weights, _ := weightsOf(r.choice())
	return r.pick == "" || weights != nil
}

// choose returns the picked plan or, if that cannot run and another may stand in, the next best.
func (r *runner) choose(result *api.Result, today *live.Today, sites *postgres.Federation) (choice, error) {
	order, err := ranking(result, r.choice())
	if err != nil {
		return choice{}, err
	}
	plans := draw.Choices(result)
	r.warnAll(slices.DeleteFunc(slices.Clone(result.Warnings), func(warning string) bool {
		return slices.ContainsFunc(plans, func(p api.Plan) bool { return p.Refusal != "" && strings.HasSuffix(warning, p.Refusal) })
	}))
	// The front's plans are much alike, so after one has failed the obvious ones have the better chance.
	if len(r.unfit) > 0 {
		slices.SortStableFunc(order[1:], func(a, b int) int { return len(plans[b].Name) - len(plans[a].Name) })
	}
	var refusal error
	for _, i := range order {
		options, err := r.admit(plans[i], today, sites)
		switch {
		case err != nil && refusal == nil:
			refusal = err
		case err != nil:
		case refusal != nil && !r.substitutes():
			return choice{}, fmt.Errorf("%w\nOr try --pick %s.", refusal, label(result, i)) //nolint:staticcheck,revive // It is a second sentence.
		default:
			if refusal != nil {
				r.progress("%s cannot run: %v.", draw.PlanName(result, order[0]), refusal)
			}
			return choice{plans[i], draw.PlanName(result, i), options}, nil
		}
	}
	return choice{}, refusal
}

// chooseOffTheFront looks for a plan that can run among those that are too costly to have been offered.
func (r *runner) chooseOffTheFront(ctx context.Context, today *live.Today, sites *postgres.Federation) (choice, bool) {
	scenario := r.outage.around(today.Scenario)
	// A standby or a pooled site may hold nothing that another does not.
	if spare := sites.SingleStageOnly(r.options); len(spare) > 0 {
		if result, err := r.optimize(ctx, without(scenario, spare)); err == nil {
			scenario = without(scenario, spare)
			if chosen, err := r.choose(result, today, sites); err == nil {
				return chosen, true
			}
		}
	}
	scenario.Stages = true
	plans, _ := withProgress(ctx, core.Gathered, scenario, r.stderr) // Without any, the front's refusal stands.
	slices.SortStableFunc(plans, func(a, b api.Plan) int { return cmp.Compare(a.Cost.Of(api.Latency), b.Cost.Of(api.Latency)) })
	for _, plan := range plans {
		if options, err := r.admit(plan, today, sites); err == nil {
			return choice{plan, "The plan to " + plan.Name, options}, true
		}
	}
	return choice{}, false
}

// admit returns the options to run a plan with, or the reason why it cannot give the query's rows.
func (r *runner) admit(plan api.Plan, today *live.Today, sites *postgres.Federation) (options postgres.Options, err error) {
	if plan.Refusal != "" {
		return options, errors.New(plan.Refusal)
	}
	same := func(a, b api.Stage) bool { return a.Site == b.Site && a.SQL == b.SQL }
	for _, tried := range r.unfit {
		if slices.EqualFunc(tried.stages, plan.Stages, same) {
			return options, tried.reason
		}
	}
	options = r.options
	if options.Hidden, err = today.Check(plan.Stages); err != nil {
		return options, err
	}
	return options, sites.Admit(plan.Stages, options)
}
