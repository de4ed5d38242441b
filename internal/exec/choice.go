package exec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/internal/pick"
)

// choice is a plan that nothing known keeps from running.
type choice struct {
	*run
	name string
}

// choose returns the picked plan or, if that cannot run and another may stand in, the next best.
func (a *attempt) choose(result *api.Result) (choice, error) {
	order, err := a.Pick.Rank(result)
	if err != nil {
		return choice{}, err
	}
	plans := draw.Choices(result)
	a.warnOf(a.today.Warnings(result))
	// The front's plans are much alike, so after one has failed the baselines, which have names, have the better chance.
	if len(a.unfit) > 0 {
		slices.SortStableFunc(order[1:], func(i, j int) int { return len(plans[j].Name) - len(plans[i].Name) })
	}
	picked := draw.PlanName(result, order[0])
	run, refusal := a.admit(plans[order[0]])
	if refusal == nil {
		return choice{run, picked}, nil
	}
	for _, i := range order[1:] {
		run, err := a.admit(plans[i])
		if err != nil {
			continue
		}
		if a.Pick.Exact() {
			return choice{}, fmt.Errorf("%w\nOr try --pick %s.", refusal, pick.Label(result, i)) //nolint:staticcheck,revive // It is a second sentence.
		}
		a.tell(PassedOver{picked, refusal})
		return choice{run, draw.PlanName(result, i)}, nil
	}
	return choice{}, refusal
}

// chooseOffTheFront looks for a plan that can run among those that are too costly to have been offered.
func (a *attempt) chooseOffTheFront(ctx context.Context) (choice, bool) {
	scenario := a.down.around(a.today.Scenario)
	// A site that the transport refuses, such as a standby, may hold nothing that another does not.
	refused := func(name string) bool {
		site, err := a.sites.find(name)
		return err == nil && a.Transport.Refusal(site) != nil
	}
	if slices.ContainsFunc(a.sites.up, refused) {
		narrowed := without(scenario, refused)
		if result, err := a.optimize(ctx, narrowed); err == nil {
			scenario = narrowed
			if chosen, err := a.choose(result); err == nil {
				return chosen, true
			}
		}
	}
	scenario.Stages = true
	plans, _ := a.Planner.Gathered(ctx, scenario) // Without any, the front's refusal stands.
	slices.SortStableFunc(plans, func(p, q api.Plan) int { return cmp.Compare(p.Cost.Latency, q.Cost.Latency) })
	for _, plan := range plans {
		if run, err := a.admit(plan); err == nil {
			return choice{run, "The plan to " + plan.Name}, true
		}
	}
	return choice{}, false
}

// admit returns a plan's run, or the reason why that cannot give the query's rows.
func (a *attempt) admit(plan api.Plan) (*run, error) {
	if plan.Refusal != "" {
		return nil, errors.New(plan.Refusal)
	}
	same := func(s, t api.Stage) bool { return s.Site == t.Site && s.SQL == t.SQL }
	for _, tried := range a.unfit {
		if slices.EqualFunc(tried.stages, plan.Stages, same) {
			return nil, tried.reason
		}
	}
	hidden, err := a.today.Check(plan.Stages)
	if err != nil {
		return nil, err
	}
	run, err := a.newRun(a.sites, plan, hidden, a.observer)
	if err == nil {
		run.Parameters = a.scenario.Parameters
	}
	return run, err
}
