//go:build !js

package pgimport_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/pgimport"
	"github.com/planfront/planfront/internal/pgtest"
)

type options = pgimport.Options

func TestPlacement(t *testing.T) {
	server := startServer(t, pgtest.Options{})
	for name, test := range map[string]func(*testing.T, *pgtest.Server){
		"declared": testDeclared, "partitions": testPartitions, "saved": testSaved, "absent": testAbsent,
		"foreign": testForeign, "views": testViews, "search path": testSearchPath, "definitions": testDefinitions,
	} {
		t.Run(name, func(t *testing.T) { test(t, server) })
	}
}

func testDeclared(t *testing.T, server *pgtest.Server) {
	const both = `create table t (id int primary key, x int not null, y int); create table child (t int references t);
		create schema app; create schema old; create table app."A,b" (); create table app.u (); create table old.u ();
		create table secret (id int); create table policed (id int); alter table policed enable row level security;`
	a := newSite(t, server, "a", both+`create table clash (x int); create table mixed (x int); alter table t alter y set not null;
		alter table secret enable row level security; create policy p on policed using (id = 1); insert into t values (1, 1, 1); analyze`)
	b := newSite(t, server, "b", both+`create table clash (x text); create view mixed as select 1 as x; create policy p on policed using (id = 2); analyze`)
	sites := outputs(t, pgimport.Query(), a, b)

	made := merge(t, options{}, sites)
	made.expect(t, placements{"t": "a b", "clash": "a b", "mixed": "a b"})
	made.expectOutline(t, catalog.Name{Site: "b", Schema: "public", Object: "child"}, "at [1]; to t t")
	made = merge(t, options{Sharded: []string{"T", "secret"}, Replicated: []string{`"A,b"`, "public.mixed"}}, sites)
	made.expect(t, placements{"t": "a+b", "secret": "a+b", `app."A,b"`: "a,b", "mixed": "a,b"})
	made.expectOutline(t, object("t"), "at [0 1]; not null id,x; index id; a[0]; b[1]")
	made.expectOutline(t, catalog.Name{Site: "b", Schema: "public", Object: "child"}, "at [1]")

	for want, given := range map[string]options{
		`replicated: unknown table "chlid"; did you mean "child"?`: {Replicated: []string{"chlid"}},
		"write app.u or old.u":                          {Sharded: []string{"u"}},
		"write public.t":                                {Sharded: []string{"a.public.t"}},
		"both replicated and sharded":                   {Replicated: []string{"t"}, Sharded: []string{"public.t"}},
		`column "x" is integer at a but text at b`:      {Sharded: []string{"clash"}},
		"applies to the login at a but not at b":        {Replicated: []string{"secret"}},
		"other policies for the login at a than at b; ": {Replicated: []string{"policed"}},
	} {
		if _, _, err := pgimport.Scenario(sites, given); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%+v: got %v, want %s", given, err, want)
		}
	}
	made = merge(t, options{Saved: []api.Table{{Name: "secret", Sites: []string{"a", "b"}}}}, sites)
	made.expect(t, placements{"secret": "a b"})
	expectWarnings(t, made.warnings, map[string]string{"not taken as copies, because row security": "secret"})

	asked, err := pgimport.Undeclared(sites, options{Replicated: []string{"child", "mixed", "app.u", "old.u", `app."A,b"`}, Sharded: []string{"policed"}})
	check(t, err)
	each := func(rows float64) []pgimport.Namesake {
		return []pgimport.Namesake{{Sites: []string{"a"}, Rows: &rows}, {Sites: []string{"b"}, Rows: new(0.0)}}
	}
	const types = `column "x" is integer at a but text at b`
	if diff := cmp.Diff([]pgimport.Namesakes{
		{Name: "clash", Tables: each(0), NotReplicated: types, NotSharded: types},
		{Name: "secret", Tables: each(0), NotReplicated: "row security applies to the login at a but not at b"},
		{Name: "t", Tables: each(1)},
	}, asked); diff != "" {
		t.Error(diff)
	}
}

// partitions returns a table e with a partition e_N for each number.
func partitions(numbers ...int) string {
	statements := []string{"create table if not exists e (k int primary key) partition by list (k);"}
	for _, n := range numbers {
		statements = append(statements, fmt.Sprintf("create table e_%d partition of e for values in (%[1]d);", n))
	}
	return strings.Join(statements, "")
}

func testPartitions(t *testing.T, server *pgtest.Server) {
	a := newSite(t, server, "a", partitions(1, 2)+"create table own partition of e for values in (8)")
	b := newSite(t, server, "b", partitions(2, 3)+"create table own partition of e for values in (9)")
	sites := outputs(t, pgimport.Query(), a, b)
	merge(t, options{}, sites).expect(t, placements{"e": "a b", "e_1": "a", "e_2": "a b"})
	merge(t, options{Replicated: []string{"e"}}, sites).expect(t, placements{"e": "a|a,b|a|b|b", "e_2": "a,b", "own": "a b"})
	merge(t, options{Replicated: []string{"e_2"}}, sites).expect(t, placements{"e": "a|a,b|a|b|b"})
	merge(t, options{Sharded: []string{"e"}}, sites).expect(t, placements{"e": "a+b", "e_2": "a+b"})
	named := outputs(t, pgimport.Definitions([]string{"e_2"}), a, b)
	merge(t, options{Replicated: []string{"e"}, Partial: true}, named).expect(t, placements{"e_2": "a,b"})
}

func testSaved(t *testing.T, server *pgtest.Server) {
	const both = "create table r (id int); create table s (id int); create table h (id int primary key); create table lost (id int);"
	a, b := newSite(t, server, "a", both+partitions(1, 2)), newSite(t, server, "b", both+partitions(2))
	c := newSite(t, server, "c", "create table lost (id int)")
	saved := importAll(t, options{Replicated: []string{"r", "e", "lost"}, Sharded: []string{"s"}}, a, b, c).Tables
	saved = append(slices.DeleteFunc(saved, func(entry api.Table) bool { return strings.HasSuffix(entry.Name, ".h") }), api.Table{
		Name: "H", Fragments: []api.Fragment{{Name: "low", Where: "id < 5", Sites: []string{"a"}}, {Name: "high", Where: "id >= 5", Sites: []string{"b"}}},
	})
	run(t, b.owner, partitions(3)+"drop table lost")
	made := importAll(t, options{Saved: saved}, a, b, c)
	made.expect(t, placements{"r": "a,b", "s": "a+b", "h": "a|b", "e": "a|a,b|b", "lost": "a,c"})
	made.expectOutline(t, object("h"), "at [0 1]; not null id; index id; low[0]; high[1]")
	importAll(t, options{Saved: saved, Sharded: []string{"r", "h"}, Replicated: []string{"s"}}, a, b, c).
		expect(t, placements{"r": "a+b", "s": "a,b", "h": "a+b"})

	run(t, c.owner, "create table r (id int); create table s (id int); create table h (id int)")
	run(t, a.owner, "drop table e_1, e_2; create table rest partition of e default")
	importAll(t, options{Saved: saved}, a, b, c).expect(t, placements{"r": "a,b c", "s": "a b c", "h": "a b c", "e": "a b"})
}

func testAbsent(t *testing.T, server *pgtest.Server) {
	const both = "create table r (id int primary key); create table s (id int not null); create table apart (id int);"
	b := newSite(t, server, "b", both+partitions(2, 3)+"create table far (id int)")
	a := newSite(t, server, "a", both+partitions(1, 2)+foreignServer(b)+"create foreign table far (id int) server b")
	saved := importAll(t, options{Replicated: []string{"r", "e"}, Sharded: []string{"s"}}, a, b)
	run(t, a.owner, partitions(4))
	made := importAll(t, options{Saved: saved.Tables, Absent: saved.Sites[1:]}, a)
	made.expect(t, placements{"r": "a,b", "s": "a+b", "apart": "a b", "e": "a|a,b|a|b", "far": "b"})
	made.expectOutline(t, object("r"), "at [0 1]; not null id; key id; index id")
	made.expectOutline(t, object("s"), "at [0 1]; a[0]; b[1]")
	importAll(t, options{Saved: saved.Tables, Absent: saved.Sites[1:], Sharded: []string{"r"}}, a).expect(t, placements{"r": "a+b"})
}

func foreignServer(to *site) string {
	return fmt.Sprintf("create extension postgres_fdw; create server %s foreign data wrapper postgres_fdw options (dbname '%s');", to.name, to.database)
}

func testForeign(t *testing.T, server *pgtest.Server) {
	b := newSite(t, server, "b", partitions(2)+"create table same (id int); create table renamed (id int); create table third (id int);"+
		"create table whole (k int); create table unrelated (k int)")
	a := newSite(t, server, "a", foreignServer(b)+`create server c foreign data wrapper postgres_fdw options (dbname 'c');
		create foreign table same (id int) server b; create foreign table third (id int not null) server c;
		create foreign table renamed (id int) server b options (table_name 'same'); create view through as table same;
		create table e (k int) partition by list (k); create table e_1 partition of e for values in (1);
		create foreign table e_2 partition of e for values in (2) server b;
		create table whole (k int) partition by list (k); create foreign table w partition of whole default server b options (table_name 'whole');
		create table unrelated (k int) partition by list (k); create foreign table u partition of unrelated default server b;`)
	made := importAll(t, options{}, a, b)
	made.expect(t, placements{"same": "b", "renamed": "a b", "third": "a b", "through": "a", "e": "a", "e_2": "b", "whole": "a", "unrelated": "a b"})
	made.expectOutline(t, catalog.Name{Site: "a", Schema: "public", Object: "third"}, "at [0]")

	// One foreign partition cannot stand for the tables of two databases of its name.
	elsewhere := startServer(t, pgtest.Options{})
	run(t, connect(t, elsewhere.URL("postgres")), "create database "+b.database)
	c := joinSite(t, elsewhere, "c", b.database)
	run(t, c.owner, "create table whole (k int)")
	importAll(t, options{}, a, b, c).expect(t, placements{"whole": "a b c"})
}

func testViews(t *testing.T, server *pgtest.Server) {
	const both = `create table r (id int); create table s (id int); create table apart (id int); create view alike as table r;
		create view nested as table alike; create view over_shards as table s;`
	a := newSite(t, server, "a", both+`create view differs as select id from r where id > 1; create view over_apart as table apart;
		create view over_table as table over_apart; create view over_differs as table differs;
		create table t (id int, secret text); revoke select on t from reader; grant select (id) on t to reader;
		create view allowed as select id from t; create view denied as select secret from t; create view whole_row as select id, to_json(t) from t;
		create type mood as enum ('ok'); create collation mine from "C"; create table typed (m mood, c text collate mine);
		create view plain as table typed; create view user_type as select m = 'ok' as x from typed; create view user_collation as select 'a' collate mine as x;
		create view null_element as select '{1,NULL}'::int[] as x; create view price as select '1'::money as x; create view empty as select from r;
		create view system as select relname from pg_class; create view oids as select 'r'::regclass::oid as x;
		create view cycles as with recursive c (n) as (select 1 union all select n from c) cycle n set seen to 'y' default 'n' using path select n from c;
		create view loop_a as select 1 as x; create view loop_b as table loop_a; create or replace view loop_a as table loop_b`)
	b := newSite(t, server, "b", both+"create view differs as select id from r where id > 2")
	made := importAll(t, options{Replicated: []string{"r"}, Sharded: []string{"s"}}, a, b)
	want := placements{"differs": "a b", "over_shards": "a b"}
	for name := range strings.FieldsSeq("alike nested over_table allowed plain") {
		want[name] = "inlined"
	}
	for name := range strings.FieldsSeq("over_apart over_differs denied whole_row user_type user_collation null_element price empty system oids cycles loop_b") {
		want[name] = "a"
	}
	made.expect(t, want)
	if !strings.Contains(made.Schema, "m public.mood,\n  c text collate public.mine\n") {
		t.Errorf("types and collations lost their schemas:\n%s", made.Schema)
	}
	importAll(t, options{Sharded: []string{"over_shards"}}, a, b).expect(t, placements{"alike": "a b", "over_shards": "a+b"})
}

func testSearchPath(t *testing.T, server *pgtest.Server) {
	a := newSite(t, server, "a", "create schema closed; create table closed.t (); revoke usage on schema closed from reader; create table t ()")
	b := newSite(t, server, "b", `create schema reader; create table reader.t (); create schema "X, y"; create table "X, y".t ()`)
	for setting, want := range map[string][]string{
		`"$user", public`: {"reader", "public"},
		`nowhere, pg_temp, "X, y", closed, pg_catalog, PUBLIC, public`: {"X, y", "public"},
		`nowhere`: {"pg_catalog"},
		``:        {"pg_catalog"},
	} {
		run(t, a.reader, "select set_config('search_path', '"+setting+"', false)")
		if got := importAll(t, options{}, a, b).SearchPath; !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", setting, got, want)
		}
	}
}

func testDefinitions(t *testing.T, server *pgtest.Server) {
	a := newSite(t, server, "a encoding 'LATIN1'", partitions(1)+`create table other (id int primary key); create table base (id int references other);
		create table heir () inherits (base); create view inner_view as table base; create schema app; create view app.v as table inner_view;
		create table "é" (id int); create table "it's\" (); insert into "é" select generate_series(1, 50); analyze`)
	names := []string{"v", "e", "é", `it's\`, "日本", "select", "", "a\x00", "\xff", ":names", "pg_class", "e_pkey", strings.Repeat("x", 99)}
	run(t, a.reader, "begin isolation level repeatable read read only; savepoint s")
	sites := outputs(t, pgimport.Definitions(names), a)
	run(t, a.reader, "rollback")
	if got, want := pgimport.Reads(sites[0].Output), []string{"base", "e", "e_1", "heir", "inner_view", `it's\`, "v", "é"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	lean := merge(t, options{Partial: true, Sharded: []string{"other"}}, sites)
	if last := lean.Tables[len(lean.Tables)-1]; *last.Rows != 50 || last.Columns != nil || lean.warnings != nil {
		t.Errorf("got %+v and %q", last, lean.warnings)
	}
	everything := pgimport.Reads(value[string](t, a.reader, pgimport.Query()))
	want := merge(t, options{Values: true}, outputs(t, pgimport.QueryWithValues(), a))
	if diff := cmp.Diff(want.Scenario, merge(t, options{Values: true}, outputs(t, pgimport.DefinitionsWithValues(everything), a)).Scenario); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(want.Schema, merge(t, options{}, outputs(t, pgimport.Definitions(everything), a)).Schema); diff != "" {
		t.Error(diff)
	}
	if none := merge(t, options{}, outputs(t, pgimport.Definitions(nil), a)); none.Tables != nil {
		t.Errorf("no names gave %+v", none.Tables)
	}
}

func TestOutputOfVersion1(t *testing.T) {
	output, err := os.ReadFile("testdata/version1.txt")
	check(t, err)
	sites := []pgimport.Site{{Name: "a", Output: string(output)}, {Name: "b", Output: string(output)}}
	merge(t, options{}, sites).expect(t, placements{"person": "a b", "named": "a b"})
	made := merge(t, options{Replicated: []string{"person"}}, sites)
	made.expect(t, placements{"person": "a,b", "named": "inlined"})
	made.expectOutline(t, object("person"), "at [0 1]; not null id; key id; index id")
	if made.Sites[0].Locale != "" || !strings.Contains(made.Schema, `collate "POSIX"`) || strings.Contains(fmt.Sprint(made.Tables), "@") {
		t.Errorf("got %+v", made.Scenario)
	}
}
