package exec

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

func TestAnOutageLeavesTheLiveCopies(t *testing.T) {
	s := api.Scenario{
		Schema: `create table us.public.users (id int); create table ap.public.users (id int); create table ap.public.log (id int primary key, line text);
			create table sale (log_id int)`,
		Sites: []api.Site{{Name: "eu"}, {Name: "us"}, {Name: "ap"}, {Name: "near"}, {Name: "far"}},
		Tables: []api.Table{
			{Name: "us.public.users", Sites: []string{"us"}}, {Name: "ap.public.users", Sites: []string{"ap", "far"}},
			{Name: "ap.public.log", Sites: []string{"ap", "us", "far"}, Columns: []api.Column{{Name: "line", Width: new(900.0)}}},
			{Name: "sale", Fragments: []api.Fragment{{Name: "a", Sites: []string{"us", "near"}}, {Name: "b", Sites: []string{"ap", "far"}}}},
		},
	}
	o := newOutage(s, []string{"eu", "near", "far"})
	s.SQL = "select l.* from log l join sale s on s.log_id = l.id order by l.id limit 3"
	result, err := core.Optimize(t.Context(), o.around(s), core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, plan := range draw.Choices(result) {
		if slices.ContainsFunc(draw.Nodes(plan, result), func(n draw.Placed) bool { return o.has(n.Site) }) {
			t.Errorf("a plan runs at a site that is down: %s", plan.Summary)
		}
	}

	s.SQL = "select from us.public.users"
	_, err = core.Optimize(t.Context(), o.around(s), core.Options{})
	cause, _ := errors.AsType[*api.Error](err)
	if said := o.explain(s, cause.Code, err).Error(); !strings.HasSuffix(said, "--site ap=URL\n"+`table "us.public.users" has no replica at a live site`) {
		t.Error(said)
	}
}
