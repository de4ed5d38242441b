package live_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/script"
)

// imported returns the scenario of eu and us.
func imported(t *testing.T, urls map[string]string, flags ...string) (scenario api.Scenario) {
	text := command(t, "", append([]string{"import", "--site", "eu=" + urls["eu"], "--site", "us=" + urls["us"]}, flags...)...).exits(t, 0)
	check(t, json.Unmarshal([]byte(text), &scenario))
	return scenario
}

func scriptOf(t *testing.T, scenario api.Scenario, query, pick string) string {
	return command(t, query, "optimize", saved(t, scenario), "-", "--format", "psql", "--pick", pick).exits(t, 0)
}

// pairOf makes a database at eu and at us.
func pairOf(t *testing.T, database, atEU, atUS string) map[string]string {
	check(t, eu.createDatabase(database, "", atEU))
	check(t, us.createDatabase(database, "", atUS))
	return urlsIn(database, eu, us)
}

func TestScriptStopsAtStaleDefinitions(t *testing.T) {
	const events = `create table event (tenant int) partition by list (tenant); create table event_%d partition of event for values in (%[1]d);
		insert into event values (%[1]d); alter database stale set search_path = app, public;`
	urls := pairOf(t, "stale", fmt.Sprintf(events, 1), fmt.Sprintf(events, 2)+`
		create table crate (id int primary key, code int unique, label varchar(9), price numeric(6), tags text[], at timestamptz(3));
		create table item (id int not null, crate_id int references crate) partition by range (id);
		create table item_1 partition of item for values from (0) to (9);
		insert into crate values (1, 1); insert into item values (1, 1);
		create view light as select id, crate_id from item limit 5;`)
	text := scriptOf(t, imported(t, urls), "select count(*) from event, light l join crate c on c.id = l.crate_id", "latency")
	for _, c := range []struct {
		at                   *server
		change, undo, reason string
	}{
		{us, "create table event_3 partition of event for values in (3)", "drop table event_3", "new partition event_3"},
		{us, "create or replace view light as select id, crate_id from item limit 6", "create or replace view light as select id, crate_id from item limit 5", "view public.light"},
		{us, "alter view light rename to former", "alter view former rename to light", "no site has the view public.light"},
		{us, "alter table item enable row level security", "alter table item disable row level security", "public.light is no longer"},
		{us, "alter table crate alter label type varchar(20)", "alter table crate alter label type varchar(9)", "crate.label is varchar(20), and was varchar(9)"},
		{us, `alter table crate alter tags type text[] collate "C"`, "alter table crate alter tags type text[]", "crate.tags is text[] collate C"},
		{us, "alter table crate add extra int", "alter table crate drop extra", "crate.extra is new"},
		{us, "alter table crate drop at", "alter table crate add at timestamptz", "crate.at is gone"},
		{us, "alter table crate drop constraint crate_code_key", "alter table crate add unique (code)", "no key on (code)"},
		{us, "alter table item drop constraint item_crate_id_fkey", "alter table item add foreign key (crate_id) references crate", "no foreign key on (crate_id)"},
		{us, "alter table item alter id drop not null", "alter table item alter id set not null", "no NOT NULL on (id)"},
		{us, "alter table crate rename to box", "alter table box rename to crate", `"us" has no table public.crate`},
		{eu, "create table public.crate ()", "drop table crate", `"eu" has a table public.crate`},
		{us, "create schema app; create table app.event ()", "drop schema app cascade", "event to app.event"},
	} {
		c.at.change(t, "stale", c.change)()
		wantStop(t, text, urls, c.reason, "import again")
		c.at.change(t, "stale", c.undo)()
	}
	us.change(t, "stale", `create index on crate (label); create table item_2 partition of item for values from (9) to (99); insert into item values (20, 1);
		create table other (); create schema aside; create table aside.crate (); alter table crate alter code set not null`)()
	wantPrinted(t, text, urls, "select 4 as count")
}

func TestScriptStopsAtOtherLocales(t *testing.T) {
	const words = "create table word as select unnest(array['a', 'B']) w;"
	urls := pairOf(t, "script_locale", "", words)
	check(t, us.createDatabase("script_icu", "template template0 locale_provider icu icu_locale 'en-US'", words))
	check(t, us.createDatabase("script_latin", "template template0 encoding 'LATIN1'", words))
	icu, latin := map[string]string{"eu": urls["eu"], "us": us.url("script_icu")}, map[string]string{"eu": urls["eu"], "us": us.url("script_latin")}
	const query = "select min(w) from word"
	scenario := imported(t, urls)
	wantStop(t, scriptOf(t, scenario, query, "network"), icu, `"us" has the locale icu en-US`, "import again")
	wantStop(t, scriptOf(t, scenario, query, "network"), latin, `"us" has the encoding LATIN1`, "import again")
	wantPrinted(t, scriptOf(t, imported(t, icu), query, "network"), icu, "select 'a' as min")

	scenario.Sites, scenario.SearchPath = []api.Site{{Name: "eu"}, {Name: "us"}}, nil
	wantStop(t, scriptOf(t, scenario, query, "network"), icu, "takes it for the client's")
	wantPrinted(t, scriptOf(t, scenario, "select count(w) from word", "network"), icu, "select 2 as count")
}

func TestScriptOfAHandWrittenScenario(t *testing.T) {
	const sales = "create table sale as select %d as id, 'x'::text as note;"
	const view = "create view Big (n) as select s.id from refund s where id > 1;"
	urls := pairOf(t, "by_hand", fmt.Sprintf(sales, 1), fmt.Sprintf(sales, 2)+"create table refund as select 2 as id;"+view)
	scenario := api.Scenario{
		Schema: "create table refund (id int);" + view + "create view own as select * from refund;",
		Sites:  []api.Site{{Name: "eu"}, {Name: "us"}},
		Tables: []api.Table{{Name: "refund", Sites: []string{"us"}}, {
			Name: "sale", PrimaryKey: []string{"id"}, Columns: []api.Column{{Name: "id", Type: "int"}, {Name: "note", Type: "text", NotNull: true}},
			Fragments: []api.Fragment{{Name: "low", Where: "id < 2", Sites: []string{"eu"}}, {Name: "high", Where: "id >= 2", Sites: []string{"us"}}},
		}},
	}
	text := scriptOf(t, scenario, "select count(*) from sale, big, own", "latency")
	wantPrinted(t, text, urls, "select 2 as count")
	us.change(t, "by_hand", "create or replace view big (n) as select s.id from refund s where id > 2")()
	wantStop(t, text, urls, "view public.big")
}

func TestScriptKeepsTheClientsSession(t *testing.T) {
	const alike = `create function inner_one() returns int language sql as 'select 1';
		create function twice(n int) returns int language plpgsql as 'begin return 2 * n * inner_one(); end';
		create aggregate total(int) (sfunc = int4pl, stype = int);`
	urls := pairOf(t, "script_session", alike+"alter database script_session set app.tenant = '3'; create table here as select 1 as k;", alike+`
		create table note as select n tenant from generate_series(1, 5) n; create table plain as table note;
		alter table note enable row level security; create policy own on note using (tenant = current_setting('app.tenant')::int);
		create view recent with (security_barrier) as select tenant from plain where now() > '2000-01-01';
		create view named with (security_barrier) as select current_database() as name;`)
	scenario := imported(t, urls)
	wantPrinted(t, scriptOf(t, scenario, "select twice(tenant) as n, k from note, here", "A"), urls, "select 6 as n, 1 as k")
	wantPrinted(t, scriptOf(t, scenario, `select count(*), count(distinct at) as moments from (select now() as at from here union all
		select now() from plain where tenant::text = current_setting('app.tenant')) s`, "network"), urls, "select 2 as count, 1 as moments")
	wantStop(t, scriptOf(t, scenario, "select now(), * from recent, here", "A"), urls, "view recent", "reads the time")
	wantStop(t, scriptOf(t, scenario, "select total(tenant) from plain", "A"), urls, "total(integer)", "is an aggregate")
	wantStop(t, scriptOf(t, scenario, "table named", "A"), map[string]string{"eu": eu.url("shop"), "us": urls["us"]}, "view named", "current_database")

	us.change(t, "script_session", "create or replace function inner_one() returns int language sql as 'select 2'")()
	wantStop(t, handWritten(t, shipped("select twice(1)", "table s1")), urls, "function twice(integer) differently")
}

// hiding has functions that take from their session what no stage's text shows.
const hiding = `create function setting(text) returns text stable language sql as 'select current_setting($1)';
	create function memory() returns text stable language sql as $$ select current_setting('work_mem') $$;
	create function logged() returns text stable language sql as $$ select current_setting('log_min_duration_statement') $$;
	create function years(date) returns interval stable language sql as 'select age($1)';
	create function by_word() returns timestamptz stable language sql as $$ select 'now'::text::timestamptz $$;
	create function same(timestamptz) returns timestamptz stable language sql as 'select $1';`

func TestScriptSeesWhatFunctionsHide(t *testing.T) {
	urls := pairOf(t, "script_hiding", hiding+"alter database script_hiding set work_mem = '5MB';",
		hiding+"alter database script_hiding set work_mem = '7MB'; alter database script_hiding set log_min_duration_statement = '1h';")
	atUS := func(query string) string { return handWritten(t, []api.Stage{stage("s1", "us", query)}) }
	wantPrinted(t, atUS("select memory()"), urls, "select '5MB' as memory")
	wantPrinted(t, handWritten(t, shipped("select memory()", "select *, setting('work_mem') from s1")), urls, "select '5MB' as memory, '5MB' as setting")
	wantStop(t, atUS("select setting('work_mem')"), urls, "setting(text)", "whose name it computes")
	wantStop(t, atUS("select logged()"), urls, "log_min_duration_statement", "make that site the client")
	for _, call := range []string{"years('2000-01-01')", "by_word()", "same('now')"} {
		wantPrinted(t, atUS("select "+call+" notnull as known"), urls, "select true as known")
		wantStop(t, handWritten(t, shipped("select "+call+" as a", "select a = "+call+" from s1")), urls, "reads the time there")
	}
}

func TestScriptKeepsAFunctionToItsTablesRows(t *testing.T) {
	const rate = `create table "Rate" as select %d as factor;`
	const rated = `create function rated(int) returns int stable language sql as 'select $1 * (select sum(factor) from public."Rate")::int';`
	const taxed = "create function taxed(int) returns int stable language plpgsql as 'begin return (select $1 * t from tax); end';"
	urls := pairOf(t, "script_reads", fmt.Sprintf(rate, 2)+rated+taxed+"create table tax as select 3 as t;", fmt.Sprintf(rate, 2)+rated+taxed)
	withBasis := func(site, query string, relations ...api.Relation) string {
		text, err := script.PSQL(api.Plan{Stages: []api.Stage{stage("s1", site, query)}},
			&api.Result{Client: "eu", Sites: []string{"eu", "us"}, Basis: &api.Basis{Relations: relations}})
		check(t, err)
		return text
	}
	wantPrinted(t, withBasis("eu", "select taxed(1)"), urls, "select 3 as taxed")
	wantStop(t, withBasis("us", "select taxed(1)"), urls, `reads tax, which site "us" lacks`)

	copies := api.Relation{Schema: "public", Name: "Rate", Sites: []string{"eu", "us"}}
	parts := copies
	parts.Fragments = []api.Fragment{{Name: "a", Sites: []string{"eu"}}, {Name: "b", Sites: []string{"us"}}}
	wantPrinted(t, withBasis("us", "select rated(1)", copies), urls, "select 2 as rated")
	wantStop(t, withBasis("us", "select rated(1)"), urls, "reads Rate, which several sites have")
	// The other part counts even where its site lacks the function.
	us.change(t, "script_reads", "drop function rated")()
	wantStop(t, withBasis("eu", "select rated(1)", parts), urls, `reads Rate, of which site "eu" has only a part`)
	wantStop(t, withBasis("eu", "select rated(1)"), urls, "reads Rate, which several sites have")
}
