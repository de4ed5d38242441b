package optimize

import (
	"reflect"
	"slices"
	"testing"

	"github.com/planfront/planfront/core/api"
)

func TestTheCriticalPathAddsUpToTheLatency(t *testing.T) {
	for _, sql := range []string{
		fewCustomers + " and o.id in (select order_id from note)",
		"with t as (select customer_id, count(*) n from orders group by 1) select * from t a join t b on a.n = b.customer_id join customer c on c.id = a.customer_id",
	} {
		result := mustPlan(t, shop(sql, true))
		for _, p := range slices.Concat(result.Plans, result.Baselines) {
			busy := 0.0
			for _, n := range nodesOf(p.Tree) {
				if n.Critical {
					busy += n.End - n.Start
				}
				if late := slices.IndexFunc(n.Inputs, func(input *api.Node) bool { return input.End > n.Start }); late >= 0 {
					t.Errorf("%s starts before its input %d has ended: %s", n.Op, late, outline(p.Tree))
				}
			}
			// The first reader of a stage also shows its own reading, which later ones do not wait for.
			if !near(p.Tree.End, p.Cost.Latency) || busy < p.Cost.Latency*(1-1e-9) || busy > 1.1*p.Cost.Latency {
				t.Errorf("latency %g, but the root ends at %g after %g on the critical path: %s", p.Cost.Latency, p.Tree.End, busy, outline(p.Tree))
			}
		}
	}
}

func robustnessOf(t *testing.T, s api.Scenario) (figures []float64) {
	s.Robustness = true
	for _, p := range mustPlan(t, s).Plans {
		figures = append(figures, *p.Robustness)
	}
	return figures
}

func TestRobustness(t *testing.T) {
	// The customers of one country are expected to be a little less to send than the notes.
	s := shop("select count(*) from customer c join note n on n.order_id = c.id where c.country = 'NZ'", true)
	s.Objectives, s.Search.Reducers = []api.Objective{api.Network}, new(false)
	s.Tables[2].Rows, s.Tables[2].Columns, s.Tables[2].Sites = new(2500.0), nil, []string{"us"}
	guessed := robustnessOf(t, s)
	if guessed[0] < 1.5 || guessed[0] > 8 || !reflect.DeepEqual(guessed, robustnessOf(t, s)) {
		t.Errorf("a close call on an estimate has the figures %v, or others the next time", guessed)
	}
	s.KnownRows = []api.KnownRows{{Tables: []string{"c"}, Rows: 2000}}
	if measured := robustnessOf(t, s); measured[0] != 1 {
		t.Errorf("a call on a measured size has the figures %v", measured)
	}
}
