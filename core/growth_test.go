package core_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

// repeated joins copies of a text, in which # stands for the copy's number and @ for the one before.
func repeated(n int, text, separator string) string {
	copies := make([]string, n)
	for i := range copies {
		copies[i] = strings.NewReplacer("#", fmt.Sprint(i+1), "@", fmt.Sprint(i)).Replace(text)
	}
	return strings.Join(copies, separator)
}

// chain returns queries of n CTEs, each with the given body over the one before, t@.
func chain(body string) func(int) string {
	return func(n int) string {
		return "with t0 as (select id, x from t), " + repeated(n, "t# as ("+body+")", ", ") + fmt.Sprintf(" select * from t%d join u using (id)", n)
	}
}

// list returns queries with n copies of a term in place of the frame's %s.
func list(frame, term, separator string) func(int) string {
	return func(n int) string { return strings.ReplaceAll(frame, "%s", repeated(n, term, separator)) }
}

func overThreeSites(sql string) api.Scenario {
	return api.Scenario{
		SQL: sql, Stages: true,
		Schema: "create table t (id int primary key, x int, y int); create table u (id int primary key, x int, y int)",
		Sites:  []api.Site{{Name: "a"}, {Name: "b"}, {Name: "c"}},
		Tables: []api.Table{{Name: "t", Rows: new(1e6), Sites: []string{"b"}}, {Name: "u", Rows: new(1e4), Sites: []string{"c"}}},
	}
}

// footprint returns the bytes that planning a query allocates, and those of its result.
func footprint(t *testing.T, sql string) (allocated, written float64) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	result, err := core.Optimize(t.Context(), overThreeSites(sql), core.Options{})
	runtime.ReadMemStats(&after)
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(result)
	if err != nil {
		t.Fatal(err)
	}
	return float64(after.TotalAlloc - before.TotalAlloc), float64(len(text))
}

func TestWorkGrowsWithTheQuery(t *testing.T) {
	// Even the small chains use up the budget of the rules, below which copies may grow faster.
	const joined = "select t.y, sum(u.y) from t join u on u.x = t.x where %s group by 1"
	for _, c := range []struct {
		name  string
		small int
		query func(n int) string
	}{
		{"filters through projections", 150, chain("select id, x + 1 as x from t@ where x > 1")},
		{"projections that double", 150, chain("select id, x + x as x from t@ where x > 1")},
		{"groupings", 150, chain("select id, max(x) as x from t@ group by id")},
		{"windows", 150, chain("select id, max(x) over (partition by id) as x from t@")},
		{"limits", 150, chain("select id, x from t@ where x > # order by x limit 9")},
		{"nested unions", 150, chain("select id, x from t@ where x > # union all select x, id from u")},
		{"stages read twice", 50, chain("select id, x from t@ union all select x, id from t@")},
		{"branches", 150, list("%s", "select id from t where x = #", " union all ")},
		{"inequalities", 1000, list(joined, "t.x <> #", " and ")},
		{"disjunctions", 500, list(joined, "(t.y = # or t.y = 0 and u.y = #)", " and ")},
		{"long terms of an OR", 1000, list("select id from t where %s and y = 1 or %s and y = 2", "x <> #", " and ")},
		{"aggregates", 300, list("select t.y, %s from t join u on u.x = t.x group by 1", "sum(u.y % #)", ", ")},
		{"keys", 300, list("select %s from t group by %s order by %s", "x + #", ", ")},
		{"arms of a CASE", 1000, list("select case %s end from t", "when x = # then #", " ")},
		{"rows of VALUES", 1000, list("select * from t join (values %s) v (k) on k = x", "(#)", ", ")},
	} {
		t.Run(c.name, func(t *testing.T) {
			// Four times the query would take sixteen times as much of what grows with its square.
			const factor, allowed = 4, 7
			allocated, written := footprint(t, c.query(c.small))
			moreAllocated, moreWritten := footprint(t, c.query(factor*c.small))
			if moreAllocated > allowed*allocated || moreWritten > allowed*written {
				t.Errorf("%d times the query allocates %.1f times as much, for a result %.1f times as long", factor, moreAllocated/allocated, moreWritten/written)
			}
		})
	}
}

func TestInherentGrowthIsRefused(t *testing.T) {
	for name, sql := range map[string]string{
		"select list":            list("select %s from t", "x + #", ", ")(1665),
		"sort keys":              list("select from t order by %s", "x + #", ", ")(1665),
		"group keys":             list("select from t group by %s", "x + #", ", ")(1665),
		"keys of grouping sets":  list("select from t group by rollup (%s)", "x + #", ", ")(500),
		"queries without tables": list("select from t where %s", "x <> (select #)", " and ")(2001),
		"failing projections":    chain("select a.id, a.x + b.x as x from t@ a join u b on b.id = a.id")(400),
	} {
		_, err := core.Optimize(t.Context(), overThreeSites(sql), core.Options{})
		if refusal, ok := errors.AsType[*api.Error](err); !ok || refusal.Code != api.LimitExceeded {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
