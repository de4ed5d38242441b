package core_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

// replicated has three tables with two replicas each. The selectivities are 1/200 and 1/100.
func replicated() api.Scenario {
	key := func(name string, distinct float64) api.Column {
		return api.Column{Name: name, Width: new(10.0), Distinct: &distinct}
	}
	link := func(from, to string, cost float64) api.Link {
		return api.Link{From: from, To: to, LinkQuality: api.LinkQuality{CostPerByte: &cost}}
	}
	return api.Scenario{
		SQL: "select * from r1 join r2 on r1.a = r2.a join r3 on r2.b = r3.b",
		Tables: []api.Table{
			{Name: "r1", Rows: new(100.0), Sites: []string{"1", "2"}, Columns: []api.Column{key("a", 100)}},
			{Name: "r2", Rows: new(200.0), Sites: []string{"2", "3"}, Columns: []api.Column{key("a", 200), key("b", 100)}},
			{Name: "r3", Rows: new(50.0), Sites: []string{"1", "3"}, Columns: []api.Column{key("b", 50)}},
		},
		Sites: []api.Site{{Name: "1", CostPerByte: new(1.0)}, {Name: "2", CostPerByte: new(3.0)}, {Name: "3", CostPerByte: new(2.0)}},
		Links: []api.Link{link("1", "2", 2), link("1", "3", 5), link("2", "3", 1)},
	}
}

func ExampleDQPG() {
	result, err := core.DQPG(context.Background(), replicated(), core.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, plan := range result.Plans {
		fmt.Printf("%.0f %.0f %s\n", plan.Cost.Of(api.TCC), plan.Cost.Of(api.TPC), plan.Summary)
	}
	// Output:
	// 500 17500 Front 1: r3 at 3, then r1 and r2 at 2
	// 1000 14000 Front 1: r1 at 2, then r2 and r3 at 3
	// 5000 12000 Front 1: r1 at 1, then r2 and r3 at 3
}

// selections writes each plan as the sites of its tables, in the order of their names, with its two costs.
func selections(result *api.Result) string {
	var plans []string
	for _, plan := range result.Plans {
		var scans []*api.Node
		for nodes := []*api.Node{plan.Tree}; len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Inputs...) {
			if nodes[0].Op == "scan" {
				scans = append(scans, nodes[0])
			}
		}
		slices.SortFunc(scans, func(a, b *api.Node) int { return strings.Compare(a.Table, b.Table) })
		var sites strings.Builder
		for _, scan := range scans {
			sites.WriteString(scan.Site)
		}
		plans = append(plans, fmt.Sprintf("%s %.0f %.0f", &sites, *plan.Cost.TCC, *plan.Cost.TPC))
	}
	return strings.Join(plans, ", ")
}

func TestDQPGCostsEverySelection(t *testing.T) {
	const want = "233 1000 14000, 133 5000 12000, 223 500 17500, 221 1000 17000, 131 20000 13500, 121 8000 17500, 231 101000 213000, 123 202500 314500"
	for _, method := range []api.Method{api.NSGA2, api.GA, api.Exact, api.Auto} {
		s := replicated()
		s.Search = api.Search{Method: method, Top: 20, Generations: 5}
		result, err := core.DQPG(t.Context(), s, core.Options{})
		if err != nil {
			t.Fatal(err)
		}
		proven := method == api.Exact || method == api.Auto
		if got := selections(result); got != want || (result.Search.Bound == 1) != proven || len(result.Warnings) > 0 {
			t.Errorf("%s: %s, %+v, %q", method, got, result.Search, result.Warnings)
		}
	}
}

func TestDQPGVariations(t *testing.T) {
	query := func(sql string) func(*api.Scenario) { return func(s *api.Scenario) { s.SQL = sql } }
	for name, c := range map[string]struct {
		change func(*api.Scenario)
		want   string
	}{
		"one table":               {query("select count(*) from r1"), "1 0 1000"},
		"a filter reads it all":   {query("select * from r2 where b = 1"), "3 0 8000"},
		"operators around a join": {query("select count(*) from (select * from r1 limit 10) x join r3 on x.a = r3.b"), "11 0 1500"},
		"a route adds its links": {func(s *api.Scenario) {
			s.Links[1].Forbidden, s.Tables[0].Sites = true, []string{"1"}
		}, "133 3000 12000"},
		"stay_in": {func(s *api.Scenario) { s.Tables[0].StayIn = []string{"1", "2"} }, "223 500 17500, 221 1000 17000, 131 20000 13500"},
		"every selection breaks stay_in": {func(s *api.Scenario) {
			s.Tables[1].StayIn = []string{"2", "3"}
		}, "tables: no choice of replicas that nsga2 search tried keeps to every stay_in"},
		"outer join": {query("select * from r1 left join r2 using (a)"), "sql: dqpg plans inner joins of whole tables, but the query has an outer join"},
		"union":      {query("select a from r1 union select b from r3"), "sql: dqpg plans inner joins"},
		"no table":   {query("select 1"), "sql: dqpg plans inner joins"},
		"subquery":   {query("select (select b from r3 where b > r1.a limit 1) from r1"), "sql: dqpg plans inner joins"},
		"max":        {func(s *api.Scenario) { s.Max.Latency = new(1.0) }, "max: dqpg cannot keep to max"},
		"read_only":  {func(s *api.Scenario) { s.Search.ReadOnly = true }, "search.read_only: dqpg passes rows"},
		"method":     {func(s *api.Scenario) { s.Search.Method = api.Greedy }, `search.method: unknown method "greedy"`},
		"budget":     {func(s *api.Scenario) { s.Search = api.Search{Method: api.Exact, Budget: 100} }, "search.method: exact search needs more than its budget"},
	} {
		s := replicated()
		c.change(&s)
		result, err := core.DQPG(t.Context(), s, core.Options{})
		if err != nil && !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%s: %v", name, err)
		} else if err == nil && selections(result) != c.want {
			t.Errorf("%s: got %s, want %s", name, selections(result), c.want)
		}
	}
}

// manyReplicas is a chain of nine tables with three replicas each, which makes 19,683 selections.
func manyReplicas(seed uint64) api.Scenario {
	const tables, sites = 9, 10
	random := rand.New(rand.NewPCG(seed, 1))
	s := api.Scenario{SQL: "select * from t0"}
	for i := range sites {
		s.Sites = append(s.Sites, api.Site{Name: fmt.Sprint(i), CostPerByte: new(1 + 8*random.Float64())})
		for j := range i {
			s.Links = append(s.Links, api.Link{From: fmt.Sprint(j), To: fmt.Sprint(i), LinkQuality: api.LinkQuality{CostPerByte: new(1 + 8*random.Float64())}})
		}
	}
	for i := range tables {
		rows := math.Round(1000 + 9000*random.Float64())
		table := api.Table{Name: fmt.Sprint("t", i), Rows: &rows, Columns: []api.Column{{Name: "a", Distinct: &rows}, {Name: "b", Distinct: &rows}}}
		for _, site := range random.Perm(sites)[:3] {
			table.Sites = append(table.Sites, fmt.Sprint(site))
		}
		if s.Tables = append(s.Tables, table); i > 0 {
			s.SQL += fmt.Sprintf(" join t%d on t%d.a = t%d.b", i, i, i-1)
		}
	}
	return s
}

func TestDQPGReachesTheExactFrontInAQuarterOfTheTries(t *testing.T) {
	reached, points := 0, 0
	for seed := range uint64(5) {
		s := manyReplicas(seed)
		s.Search.Generations = 48
		evolved, err := core.DQPG(t.Context(), s, core.Options{})
		s.Search.Method = api.Exact
		exact, exactErr := core.DQPG(t.Context(), s, core.Options{})
		if err != nil || exactErr != nil {
			t.Fatal(err, exactErr)
		}
		for point := range strings.SplitSeq(selections(exact), ", ") {
			if points++; strings.Contains(selections(evolved), point) {
				reached++
			}
		}
	}
	if reached < points*9/10 {
		t.Errorf("reached %d of %d points", reached, points)
	}
}

func TestDQPGReportsGenerationsUntilStopped(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen []int
	_, err := core.DQPG(ctx, manyReplicas(1), core.Options{Progress: func(p api.Progress) {
		if len(p.Population) > 0 && p.Population[0].TPC != nil && p.Hypervolume > 0 {
			seen = append(seen, p.Generation)
		}
		if p.Generation == 2 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || !slices.Equal(seen, []int{0, 1, 2}) {
		t.Errorf("saw generations %v, then %v", seen, err)
	}

	s := manyReplicas(1)
	s.Search.Budget = 100_000
	result, err := core.DQPG(t.Context(), s, core.Options{})
	if err != nil || len(result.Plans) == 0 || result.Search.Generations > 10 {
		t.Errorf("within a small budget: %+v, %v", result, err)
	}
}
