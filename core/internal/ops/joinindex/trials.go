package joinindex

import (
	"context"
	"errors"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/explain"
	"github.com/planfront/planfront/core/internal/ops/optimize"
)

// errSpent says that the adviser has done all the work that it may.
var errSpent = errors.New("the adviser's budget is spent")

// These price, in the search's steps, what comes before a search and the look-up that saves one.
const (
	stepsPerRecall = 50
	stepsPerByte   = 10
	stepsPerRun    = 20_000
)

// trial is a query with some offers, each named with its site.
type trial struct{ query, offers string }

// outcome is the best plan of a trial.
type outcome struct {
	cost float64
	// used names the join indexes that it reads.
	used []string
}

func (a *adviser) spent() bool { return a.steps >= a.mostSteps }

// cheapest plans a scenario on the workload's objective, unless the budget is spent.
func (a *adviser) cheapest(ctx context.Context, s api.Scenario) (*api.Plan, error) {
	if a.spent() {
		return nil, errSpent
	}
	result, err := optimize.Run(ctx, s, a.limits, nil, nil)
	if err != nil {
		return nil, err
	}
	a.steps += result.Search.Steps + stepsPerRun + stepsPerByte*int64(len(s.Schema)+len(s.SQL))
	for _, table := range s.Tables {
		a.steps += stepsPerByte * int64(len(table.CSV))
	}
	return &result.Plans[0], nil
}

func (a *adviser) try(ctx context.Context, query string, offers []*offer) (outcome, error) {
	s, t := a.Scenario, trial{query: query}
	s.SQL, s.JoinIndexes = query, slices.Clone(s.JoinIndexes)
	for _, o := range offers {
		s.JoinIndexes, t.offers = append(s.JoinIndexes, o.Index), t.offers+o.name+"\x00"+o.Index.Sites[0]+"\x00"
	}
	if _, known := a.outcomes[t]; !known {
		plan, err := a.cheapest(ctx, s)
		if err != nil {
			return outcome{}, err
		}
		a.outcomes[t] = outcome{plan.Cost.Of(a.Objective), explain.JoinIndexes(plan.Tree)}
	}
	a.steps += stepsPerRecall
	return a.outcomes[t], nil
}

// saving returns what the workload costs less when it may use some offers, and those that it does use.
func (a *adviser) saving(ctx context.Context, allowed []*offer) (total float64, used []string, err error) {
	relevant := make([][]*offer, len(a.Queries))
	for _, o := range allowed {
		for _, query := range o.Queries {
			relevant[query] = append(relevant[query], o)
		}
	}
	for i, offers := range relevant {
		if offers == nil {
			continue
		}
		with, err := a.try(ctx, a.Queries[i], offers)
		if err != nil {
			return 0, nil, err
		} else if !slices.ContainsFunc(offers, func(o *offer) bool { return slices.Contains(with.used, o.name) }) {
			continue
		}
		without, err := a.try(ctx, a.Queries[i], nil)
		if err != nil {
			return 0, nil, err
		}
		total, used = total+a.Frequencies[i]*max(0, without.cost-with.cost), append(used, with.used...)
	}
	return total, used, ctx.Err()
}
