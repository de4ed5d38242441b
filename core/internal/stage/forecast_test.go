package stage_test

import (
	"math"
	"slices"
	"testing"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

// atClient returns the plan that ships every table to the client, through it.
func atClient(t *testing.T, sql string) api.Plan {
	s := shop()
	s.SQL, s.Via = sql, api.ViaClient
	result, err := core.Optimize(t.Context(), s, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result.Baselines[0]
}

func TestDivisibleInputs(t *testing.T) {
	for sql, want := range map[string]bool{
		"select o.total, c.notes from orders o join customer c on c.id = o.customer_id":                 true,
		"select o.total, c.notes from orders o left join customer c on c.id = o.customer_id":            true,
		"select o.total from orders o where not exists (select from customer c where c.id = o.id)":      true,
		"select o.total, c.notes from customer c left join orders o on c.id = o.customer_id":            false,
		"select o.total, c.notes from customer c full join orders o on c.id = o.customer_id":            false,
		"select c.notes from customer c where exists (select from orders o where o.total = c.id)":       false,
		"select o.total from orders o join customer c on c.id = o.customer_id order by 1":               false,
		"select count(c.notes) from orders o join customer c on c.id = o.customer_id":                   false,
		"select o.total from orders o join (select id from customer limit 3) c on c.id = o.id":          false,
		"select o.total from orders o join (select id from customer where random() < 0.5) c using (id)": false,
		"select id from orders union all select id from customer":                                       false,
	} {
		stages := atClient(t, sql).Stages
		if last := stages[len(stages)-1]; len(last.Inputs) != 1 || slices.Equal(last.Divisible, last.Inputs) != want {
			t.Errorf("%s: of %v, %v are divisible", sql, last.Inputs, last.Divisible)
		}
	}
}

func TestAChainOfStagesTakesThePlansTime(t *testing.T) {
	plan := atClient(t, "select o.total, c.notes from orders o join customer c on c.id = o.customer_id where o.total > 5")
	var seconds float64
	for _, stage := range plan.Stages {
		seconds += stage.Seconds
	}
	if math.Abs(seconds/plan.Cost.Latency-1) > 0.1 {
		t.Errorf("the stages take %v s, and the plan %v s", seconds, plan.Cost.Latency)
	}
	if first := plan.Stages[0]; first.Follows == nil || !slices.Equal(first.Follows.Tables, []string{"o"}) || first.Follows.Rows != first.Rows {
		t.Errorf("the orders follow %v", first.Follows)
	}
}
