package workload

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
)

func TestOnlyTheSameRowsAreShared(t *testing.T) {
	shared := func(first, second string) bool {
		const query = "select kind, sum(amount) from %s group by 1"
		return len(plan(t, api.WorkloadRequest{
			Queries: []string{fmt.Sprintf(query, first), fmt.Sprintf(query, second) + " order by 2"},
			Scenario: api.Scenario{
				Schema: `create table eu.public.own (kind int, amount int); create table us.public.own (kind int, amount int);
					create table parts (kind int, amount int)`,
				Sites: []api.Site{{Name: "eu"}, {Name: "us"}},
				Tables: []api.Table{
					{Name: "eu.public.own", Rows: new(1e7)}, {Name: "us.public.own", Rows: new(1e7)},
					{Name: "parts", Rows: new(1e7), Fragments: []api.Fragment{{Name: "a", Sites: []string{"eu"}}, {Name: "b", Sites: []string{"us"}}}},
				},
			},
		}).Shared) > 0
	}
	tables := []string{"eu.public.own", "us.public.own", "parts", "eu.public.parts", "us.public.parts"}
	for i, first := range tables {
		for _, second := range tables[i:] {
			if got := shared(first, second); got != (first == second) {
				t.Errorf("sharing between %s and %s is %v", first, second, got)
			}
		}
	}
}

func TestNoParentIsAddedFromACopy(t *testing.T) {
	readsParent := func(sites ...string) bool {
		const join = "p.category from orders o join product p on p.id = o.product_id group by 2"
		r := shop("select count(*), "+join, "select count(*), status from orders group by 2", "select sum(amount), "+join)
		r.Sites, r.Tables[2].Sites = []api.Site{{Name: "us"}, {Name: "eu"}}, sites
		r.Tables[2].Rows, r.Frequencies = new(5e6), []float64{9, 9, 9}
		return slices.ContainsFunc(plan(t, r).Shared, func(s api.SharedResult) bool { return strings.Contains(s.SQL, "join") && slices.Contains(s.Readers, 1) })
	}
	if !readsParent("us") || readsParent("us", "eu") {
		t.Error("a query may be joined with a parent that it lacks only if the parent has no copy that could lag")
	}
}
