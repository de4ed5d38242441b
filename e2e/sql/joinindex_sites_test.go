package sql

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/postgres"
)

// TestJoinIndexAcrossSites builds an index over postgres_fdw, and runs the stages of the plans that read it.
func TestJoinIndexAcrossSites(t *testing.T) {
	const (
		accounts = "insert into account select i, nullif(i % 7, 0), i from generate_series(1, 20) i;"
		visits   = "insert into visit select i % 8, i, nullif(i % 9, 0), i from generate_series(1, 40) i;"
		query    = byEmail + " where a.score < 15"
		arrival  = "insert into visit values (6, 99, '1', 99);"
	)
	wide := []api.Column{{Name: "email", Width: new(500.0), Distinct: new(1e5)}}
	s := api.Scenario{
		Schema: readFile(t, "testdata/joinindex/schema.sql"), Sites: []api.Site{{Name: "eu"}, {Name: "US east"}, {Name: "ap"}},
		Tables: []api.Table{{Name: "account", Sites: []string{"eu"}, Columns: wide}, {Name: "visit", Columns: wide, Fragments: []api.Fragment{
			{Name: "early", Where: "day < 2", Sites: []string{"ap", "US east"}}, {Name: "late", Where: "visit.day >= 2", Sites: []string{"US east"}},
		}}},
	}
	contents := map[string]string{"eu": accounts, "US east": visits, "ap": visits + "delete from visit where day >= 2;", "whole": accounts + visits}
	names := map[string]string{"eu": "pairs_eu", "US east": "pairs_us", "ap": "pairs_ap", "whole": "pairs_whole"}
	var f federation
	at := map[string]indexed{}
	for site, name := range names {
		if err := createDatabase(name, s.Schema+contents[site]+foreignServers(t, names)); err != nil {
			t.Fatal(err)
		}
		at[site] = indexed{database: open(t, name), t: t}
	}
	for _, site := range s.Sites {
		f.sites = append(f.sites, newSite(t, site.Name, names[site.Name]))
	}

	advice := adviceFor(t, s, query)[0]
	if advice.Refresh != api.RefreshPeriodically {
		t.Fatalf("the index is kept by %s", advice.Refresh)
	}
	home := at[advice.Index.Sites[0]]
	home.must(advice.DDL)
	s.SQL, s.Stages, s.JoinIndexes = query, true, []api.JoinIndex{advice.Index}
	plans := throughIndex(t, s)
	wantAll := func(when string, want answer) {
		for _, plan := range plans[:min(len(plans), 3)] {
			if failed := f.run(t.Context(), plan, false, want); failed != nil {
				t.Errorf("%s: %v\n%s", when, failed, plan.SQL)
			}
		}
	}
	before := at["whole"].rowsOf(query)
	wantAll("at first", before)
	at["US east"].must(arrival)
	at["whole"].must(arrival)
	wantAll("before the refresh", before)
	home.must(advice.RefreshSQL)
	after := at["whole"].rowsOf(query)
	if wantAll("after the refresh", after); len(after.rows) <= len(before.rows) {
		t.Error("the new row matches nothing")
	}
	home.must(advice.DropSQL + advice.DDL)

	// The database with every table stands for a client and its foreign tables.
	at["whole"].must("create table " + advice.Index.Name + " as " + advice.Index.SQL)
	s.Search.ReadOnly, f.sites = true, []postgres.Site{newSite(t, "eu", names["whole"])}
	plans = throughIndex(t, s)
	wantAll("read-only", after)
}

// throughIndex returns the plans that read a join index, of which there must be some.
func throughIndex(t *testing.T, s api.Scenario) []api.Plan {
	result, failed := optimize(t.Context(), s)
	if failed != nil {
		t.Fatal(failed)
	}
	plans := slices.DeleteFunc(result.Plans, func(p api.Plan) bool { return !slices.Contains(p.Reducers, api.JoinIndexKind) })
	if len(plans) == 0 {
		t.Fatal("no plan reads the index")
	}
	return plans
}

// foreignServers names each site's database after the site.
func foreignServers(t *testing.T, databases map[string]string) string {
	address, err := url.Parse(server.URL(""))
	if err != nil {
		t.Fatal(err)
	}
	var script strings.Builder
	for site, name := range databases {
		fmt.Fprintf(&script, `create server "%s" foreign data wrapper postgres_fdw options (host '%s', port '%s', dbname '%s');
			create user mapping for current_user server "%[1]s";`, site, address.Query().Get("host"), address.Query().Get("port"), name)
	}
	return "create extension postgres_fdw;" + script.String()
}
