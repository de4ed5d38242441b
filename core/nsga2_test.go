package core_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

// constrained forbids some links, confines some tables, and may keep to read-only or left-deep plans.
func constrained(seed uint64) api.Scenario {
	s, random := manyReplicas(seed), rand.New(rand.NewPCG(seed, 2))
	s.SQL = []string{
		"select t0.a, count(*) from t0 join t1 on t1.a = t0.b join t2 on t2.a = t1.b left join t3 on t3.a = t2.b group by 1",
		"select t0.a from t0 join t1 on t1.a = t0.b where t1.b in (select a from t2) and t0.a > (select b from t3 where a > t0.b limit 1)",
		"with w as materialized (select t1.a, t2.b from t1 join t2 on t2.a = t1.b) select t0.a from t0 join w on w.a = t0.b join w v on v.a = w.b",
	}[seed%3]
	for i := range s.Links {
		s.Links[i].Forbidden, s.Links[i].Mbps = random.IntN(3) == 0, new(float64(1+random.IntN(100)))
	}
	for i := 1; i < 4; i++ {
		if random.IntN(2) == 0 {
			s.Tables[i].StayIn = append(slices.Clone(s.Tables[i].Sites), s.Tables[i-1].Sites...)
			s.Tables[i].StayIn = slices.Compact(slices.Sorted(slices.Values(s.Tables[i].StayIn)))
		}
	}
	s.Search = api.Search{Reducers: new(false), ReadOnly: seed%4 == 0, LeftDeep: seed%5 == 0, Population: 20, Generations: 15}
	return s
}

// A plan that the exact front does not cover must have broken a constraint.
func TestNSGA2StaysWithinWhatExactSearchAllows(t *testing.T) {
	const scenarios = 60
	evolved := 0
	for seed := range uint64(scenarios) {
		s := constrained(seed)
		s.Search.Method = api.Exact
		exact, refusal := core.Optimize(t.Context(), s, core.Options{})
		s.Search.Method = api.NSGA2
		result, err := core.Optimize(t.Context(), s, core.Options{})
		if (err == nil) != (refusal == nil) {
			t.Fatalf("seed %d: exact search gives %v, and nsga2 %v", seed, refusal, err)
		} else if err != nil {
			continue
		}
		if evolved++; result.Search.Method != api.NSGA2 {
			t.Errorf("seed %d: no genome gave a plan", seed)
		}
		for _, plan := range result.Plans {
			covers := func(best api.Plan) bool {
				return !slices.ContainsFunc(result.Objectives, func(o api.Objective) bool { return best.Cost.Of(o) > plan.Cost.Of(o)*(1+1e-7) })
			}
			if !slices.ContainsFunc(exact.Plans, covers) {
				t.Errorf("seed %d: %+v beats the exact front", seed, plan.Cost)
			}
		}
	}
	if evolved < scenarios/2 || evolved == scenarios {
		t.Errorf("%d of %d scenarios have plans", evolved, scenarios)
	}
}
