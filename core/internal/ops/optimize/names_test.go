package optimize

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/warp"
)

const twinSchema = `
create table eu.public.users (id int primary key, mail text);
create table us.public.users (id int, mail text, vip boolean);
create unique index users_pkey on us.public.users (id);
create table eu.app."Log" (line text);
create table "AP".app."Log" (line text);
create table shop.public.orders (id int primary key, region text not null, user_id int references eu.public.users);
create table invoice (id int, total int);
create table tier (id int primary key, name text);
create table app.tier (id int primary key, label text);
create table archive.old (id int);
create view mails as select mail from users;
create view tiers as select name from tier;
create view us.public.vips as select id from public.users where vip;
create view eu.public.twin as select id from users;
create view us.public.twin as select mail from users;`

func twins(sql string) api.Scenario {
	return api.Scenario{
		SQL: sql, Schema: twinSchema, Stages: true, Sites: []api.Site{{Name: "eu", Database: "shop"}, {Name: "us"}, {Name: "AP"}},
		Tables: []api.Table{
			{Name: "eu.public.users", Sites: []string{"eu", "AP"}},
			{Name: `"AP".app."Log"`, Sites: []string{"AP"}},
			{Name: "orders", Fragments: []api.Fragment{
				{Name: "east", Where: "region = 'e'", Sites: []string{"eu", "us"}}, {Name: "west", Where: "region <> 'e'", Sites: []string{"us"}},
			}},
			{Name: "invoice", Fragments: []api.Fragment{{Name: "one", Sites: []string{"eu"}}, {Name: "two", Sites: []string{"us"}}}},
			{Name: "tier", Sites: []string{"eu", "us"}},
		},
	}
}

// reads lists a tree's scans as table/fragment@site, sorted.
func reads(n *api.Node) (all []string) {
	if n.Op == "scan" {
		all = append(all, strings.TrimSuffix(n.Table+"/"+n.Fragment, "/")+"@"+n.Site)
	}
	for _, input := range n.Inputs {
		all = append(all, reads(input)...)
	}
	slices.Sort(all)
	return all
}

func TestASitesOwnTable(t *testing.T) {
	for _, c := range []struct{ sql, reads, written string }{
		{"select us.public.users.id from us.public.users", "us.public.users@us", "from us.public.users"},
		{"select id from ap.public.users", "eu.public.users@AP", `from "AP".public.users`},
		{"select eu.public.users.*, us.public.users.vip from eu.public.users, us.public.users", "eu.public.users@eu us.public.users@us", "eu.public.users"},
		{"select 1 from eu.public.users a join us.public.users b using (id)", "eu.public.users@eu us.public.users@us", "us.public.users b"},
		{`select * from ap.app."Log"`, `"AP".app."Log"@AP`, `from "AP".app."Log"`},
		{"select name from us.public.tier", "tier@us", "from public.tier"},
		{"select id from eu.public.orders", "orders/east@eu", "orders.region = 'e'"},
		{"select id from us.public.orders", "orders/east@us orders/west@us", "region <> 'e'"},
		{"select id from us.public.invoice", "invoice/two@us", "from us.public.invoice"},
		{"select id from invoice where id = 1 and id = 2", "invoice/one@eu invoice/two@us", "false"},
		{"select * from us.public.mails", "us.public.users@us", "from us.public.users"},
		{"select * from us.public.tiers", "tier@us", "from tier"},
		{"select * from vips", "us.public.users@us", "from us.public.users"},
		{"select id from eu.public.twin", "eu.public.users@eu", "from eu.public.users"},
		{"select * from shop.archive.old", "archive.old@eu", "from archive.old"},
		{"with users as (select 1) select * from users", "", "select"},
	} {
		result := mustPlan(t, twins(c.sql))
		for _, plan := range slices.Concat(result.Plans, result.Baselines) {
			if got := strings.Join(reads(plan.Tree), " "); got != c.reads || !strings.Contains(plan.SQL, c.written) || len(plan.Stages) == 0 {
				t.Errorf("%s reads %q in %d stages, want %q, as\n%s", c.sql, got, len(plan.Stages), c.reads, plan.SQL)
			}
			for _, stage := range plan.Stages {
				if slices.ContainsFunc([]string{".public.", ".app.", "false"}, func(text string) bool { return strings.Contains(stage.SQL, text) }) {
					t.Errorf("%s has the stage\n%s", c.sql, stage.SQL)
				}
			}
		}
	}
}

func wantRefusal(t *testing.T, s api.Scenario, code api.Code, texts ...string) {
	t.Helper()
	_, err := Run(t.Context(), s, api.DefaultLimits(), nil, nil)
	fault, ok := errors.AsType[*api.Error](err)
	if !ok || fault.Code != code || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(fault.Error(), text) }) {
		t.Errorf("%s: got %v, want %s with %q", s.SQL, err, code, texts)
	}
}

func TestNamesThatMeanNoOneTable(t *testing.T) {
	wantRefusal(t, twins("select 1 from users"), api.AmbiguousTable,
		"sql:1:15", "--replicated users", "--sharded users", `eu.public.users or us.public.users or "AP".public.users`)
	wantRefusal(t, twins("select 1 from public.users"), api.AmbiguousTable, "--sharded users")
	wantRefusal(t, twins(`select 1 from "Log"`), api.AmbiguousTable, `--replicated 'app."Log"'`, `eu.app."Log"`)
	wantRefusal(t, twins("select 1 from mails"), api.AmbiguousTable, "in view mails", "--sharded users")
	wantRefusal(t, twins("select 1 from twin"), api.AmbiguousTable, "eu.public.twin or us.public.twin")
	wantRefusal(t, twins("select 1 from ap.public.tier"), api.UnknownTable, `site "AP" has no public.tier; it is at eu, us`)
	wantRefusal(t, twins("select 1 from ap.public.tiers"), api.UnknownTable, "in view tiers", "it is at eu, us")
	wantRefusal(t, twins("select 1 from eu.public.vips"), api.UnknownTable, "it is at us")
	wantRefusal(t, twins("select 1 from us.public.user"), api.UnknownTable, `did you mean "us.public.users"`)
	wantRefusal(t, twins("select 1 from uss.public.tier"), api.UnknownSite, `did you mean "us"`)
	wantRefusal(t, twins("select eu.public.users.id from us.public.users"), api.UnknownTable, "eu.public.users")

	unknownDatabase := twins("select 1 from anything.public.tier")
	unknownDatabase.Sites[0].Database = ""
	mustPlan(t, unknownDatabase)
}

func TestTwinsMustBeAtTheirOwnSites(t *testing.T) {
	s := twins("select 1")
	s.Tables[0].Sites = []string{"AP"}
	wantRefusal(t, s, api.InvalidValue, "tables[0].sites", `named after site "eu"`)
	s.Tables[0].Sites = []string{"eu", "us"}
	wantRefusal(t, s, api.InvalidValue, `site "us" cannot hold both`)
}

func TestSearchPath(t *testing.T) {
	under := func(sql string, path ...string) api.Scenario {
		s := twins(sql)
		s.SearchPath = append([]string{}, path...)
		s.Schema += `create function app.f(int) returns int volatile language sql as 'select 1';
			create function public.f(text) returns int immutable language sql as 'select 1';`
		return s
	}
	for _, c := range []struct {
		scenario api.Scenario
		written  string
	}{
		{under("select label from tier", "app", "public"), "from app.tier"},
		{under("select name from tier", "nowhere", "public", "app"), "from public.tier"},
		{under("select name from tiers", "app", "public"), "from public.tier"},
		{under("select name from public.tiers"), "from public.tier"},
		{under("create view tier as select id from old; select * from tier", "archive", "app"), "from archive.old"},
		{under("create view public.old as select 1 as one; select id from old", "archive", "public"), "from archive.old"},
	} {
		plan := mustPlan(t, c.scenario).Plans[0]
		if !strings.Contains(plan.SQL, c.written) || !strings.Contains(plan.Stages[0].SQL, c.written) {
			t.Errorf("%s under %q is\n%s", c.scenario.SQL, c.scenario.SearchPath, plan.SQL)
		}
	}
	wantRefusal(t, under("select 1 from old", "public"), api.UnknownTable, "did you mean archive.old?")
	wantRefusal(t, under("select 1 from tier"), api.UnknownTable, "did you mean public.tier?")
	wantRefusal(t, under("select 1", "app", "app"), api.InvalidValue, "search_path[1]")
	wantRefusal(t, under("select 1", "$user"), api.InvalidValue, "search_path[0]")

	unknown := func(s api.Scenario) bool {
		return slices.ContainsFunc(mustPlan(t, s).Warnings, func(w string) bool { return strings.Contains(w, "function f is unknown") })
	}
	if unknown(under("select f(1)", "app")) || !unknown(under("select f(1)", "archive")) {
		t.Error("a function must be known just when its schema is on the path")
	}
}

func TestTheStoreTellsSitesAndPathsApart(t *testing.T) {
	store := warp.NewStore(1 << 24)
	for _, path := range [][]string{nil, {"app", "public"}, {"public"}} {
		for _, table := range []string{"eu.public.users", "us.public.users", "tier", "eu.public.tier", "us.public.tier", "us.public.invoice"} {
			s := twins("select id from " + table)
			s.SearchPath = path
			result, err := Run(t.Context(), s, api.DefaultLimits(), store, nil)
			if err != nil {
				t.Fatal(err)
			}
			if warm, cold := result.Plans[0], mustPlan(t, s).Plans[0]; warm.SQL != cold.SQL || !slices.Equal(reads(warm.Tree), reads(cold.Tree)) {
				t.Errorf("%s under %q reads %q from the store, and %q without", table, path, reads(warm.Tree), reads(cold.Tree))
			}
		}
	}
}
