package main

import (
	"slices"
	"testing"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/postgres"
)

func TestAnOutageTellsTablesOfOneNameApart(t *testing.T) {
	s := api.Scenario{
		SQL: "select from us.public.users, ap.public.log", Client: "eu",
		Sites: []api.Site{{Name: "eu"}, {Name: "us"}, {Name: "ap"}},
		Tables: []api.Table{
			{Name: "us.public.users", Sites: []string{"us"}}, {Name: "ap.public.users", Sites: []string{"ap"}},
			{Name: "ap.public.log", Sites: []string{"ap", "eu"}},
		},
	}
	result, err := core.Optimize(t.Context(), s, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	o := newOutage(s)
	if _, err := o.add([]*postgres.DownError{{Site: "us"}, {Site: "ap"}}, result.Plans[0], []postgres.Site{{Name: "eu"}}); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(o.lost, []string{"us.public.users"}) {
		t.Errorf("the lost tables are %q", o.lost)
	}
	o.scenario.SQL = "select from log"
	if _, err := core.Optimize(t.Context(), o.scenario, core.Options{}); err != nil {
		t.Errorf("the live copy of a table that is named after a down site is of no use: %v", err)
	}
}
