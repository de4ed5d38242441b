package allocate

import (
	"slices"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/allocate/job"
	"github.com/planfront/planfront/core/internal/ops/optimize"
)

// The cases would give wrong rows if they were split in any other way.
func TestOperatorsAreSplitOnlyAsTheyMayBe(t *testing.T) {
	for _, c := range []struct{ sql, op, want string }{
		{"select * from small s join big b on s.x = b.x", "join", "partitioned"},
		{"select * from small s left join big b on s.x = b.x", "join", "partitioned"},
		{"select * from small s full join big b on s.x = b.x", "join", "partitioned"},
		{"select * from small s join big b on s.x < b.x", "join", "broadcasts small"},
		{"select * from small s join big b on s.x + b.x = 1", "join", "broadcasts small"},
		{"select * from small s left join big b on s.x < b.x", "join", "broadcasts big"},
		{"select * from small where x not in (select x from big)", "join", "broadcasts big"},
		{"select x in (select x from big) from small", "join", "broadcasts big"},
		{"select * from small s full join big b on s.x < b.x", "join", "whole"},
		{"select x, count(*) from big group by x", "aggregate", "partitioned"},
		{"select x, count(*) from big group by rollup (x)", "aggregate", "whole"},
		{"select count(*) from small join big using (x)", "aggregate", "whole"},
		{"select * from big order by x", "sort", "whole"},
		{"select x from small except select x from big", "except", "partitioned"},
	} {
		columns := []api.Column{{Name: "x", Type: "int"}}
		s := api.Scenario{SQL: c.sql, Search: api.Search{Reducers: new(false)}, Tables: []api.Table{
			{Name: "small", Rows: new(1e4), Sites: []string{"a"}, Columns: columns}, {Name: "big", Rows: new(1e6), Sites: []string{"b"}, Columns: columns},
		}}
		if got := splitOf(t, s, c.op); got != c.want {
			t.Errorf("%s: the %s is %s, want %s", c.sql, c.op, got, c.want)
		}
	}
}

func splitOf(t *testing.T, s api.Scenario, op string) string {
	query, err := optimize.Prepare(t.Context(), s, api.DefaultLimits(), nil)
	if err != nil {
		t.Fatal(err)
	}
	front, err := query.Search(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	g, _ := newGrid(s)
	j := job.New(front.Plans[0], g, representatives(s))
	index := slices.IndexFunc(j.Heads, func(head int) bool { return j.Operators[head].Op == op })
	switch {
	case index < 0:
		return "missing"
	case j.Pipelines[index].MostWorkers == 1:
		return "whole"
	case j.Pipelines[index].Phases[0].Broadcast:
		return "broadcasts " + j.Data[j.Pipelines[index].Phases[0].Edges[0].From].Table
	}
	return "partitioned"
}
