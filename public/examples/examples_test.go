package examples_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/public/examples"
)

// A change to the cost model or the search can flatten an example's front. Retune the example then.
func TestEachExampleShowsARealTradeOff(t *testing.T) {
	scenarios, err := examples.All()
	if err != nil {
		t.Fatal(err)
	}
	for _, scenario := range scenarios {
		t.Run(scenario.Title, func(t *testing.T) {
			result, err := core.Optimize(t.Context(), scenario, core.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if len(result.Plans) < 3 || len(result.Warnings) > 0 {
				t.Errorf("%d plans, and warnings %q", len(result.Plans), result.Warnings)
			}
			x, y := draw.DefaultAxes(result)
			for _, pair := range [][2]api.Objective{{x.Objective, y.Objective}, {y.Objective, x.Objective}} {
				if price := best(result, pair[0]).Of(pair[1]) / best(result, pair[1]).Of(pair[1]); price < 1.3 {
					t.Errorf("the best plan for %s costs only %.2f times the least %s", pair[0], price, pair[1])
				}
			}
		})
	}
}

func best(result *api.Result, objective api.Objective) api.Cost {
	return slices.MinFunc(result.Plans, func(a, b api.Plan) int { return cmp.Compare(a.Cost.Of(objective), b.Cost.Of(objective)) }).Cost
}
