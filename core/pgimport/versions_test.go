//go:build !js

package pgimport_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/pgimport"
	"github.com/planfront/planfront/internal/pgtest"
)

func TestVersions(t *testing.T) {
	oldest, newest := startServer(t, pgtest.Options{Version: pgtest.Oldest}), startServer(t, pgtest.Options{Version: pgtest.Newest})
	t.Run("views", func(t *testing.T) { testViewsAcrossVersions(t, oldest, newest) })
	t.Run("locales", func(t *testing.T) { testLocales(t, oldest, newest) })
	t.Run("brief", func(t *testing.T) {
		testBrief(t, oldest, "")
		testBrief(t, newest, `create table unsure (x int); alter table unsure add not null x not valid;
			alter table child add foreign key (n) references parent not enforced;`)
	})
	t.Run("never analyzed", func(t *testing.T) {
		a := newSite(t, oldest, "a", "create table t with (autovacuum_enabled = off) as select generate_series(1, 100) as id")
		if rows := importAll(t, options{}, a).Tables[0].Rows; rows != nil && *rows != 100 {
			t.Errorf("got %g rows", *rows)
		}
	})
	t.Run("not null", func(t *testing.T) {
		made := importAll(t, options{}, newSite(t, newest, "a", `
			create table p (sure int not null, own int not null no inherit, late int, both_late int); create table c () inherits (p);
			insert into c (sure) values (1); alter table only p add not null late no inherit;
			alter table c add not null late not valid; alter table p add not null both_late not valid;`))
		made.expectOutline(t, object("p"), "at [0]; not null sure")
		made.expectOutline(t, object("c"), "at [0]; not null sure")
	})
}

// Each query differs from all others, some only in a qualifier.
func testViewsAcrossVersions(t *testing.T, oldest, newest *pgtest.Server) {
	queries := []string{
		"select id from t", "select x as id from t", "select id from u", `select "T t".id from t "T t" where x is distinct from 1.5`,
		"select sum(x)::int as id from t group by t.id having max(x) > 0 order by min(x), t.id limit 3",
		"select (rank() over w)::int as id from t where s like 't.id' window w as (partition by x, id)",
		"select (rank() over w)::int as id from t where s like 'id' window w as (partition by x, id)",
		"select id from t full join u using (id)", "select t.id from t full join u using (id)", "select u.id from t full join u using (id)",
		"select t.id from t, u", "select u.id from t, u", "select id from (select id from t where x > 0) q",
		"select id from t where exists (select from u full join u v using (id) where id = 1)",
		"select id from t where exists (select from u full join u v using (id) where t.id = 1)",
		"select id from t where exists (select from u full join u v using (id) where u.id = 1)",
		"with t as (table u) select id from t", "with t as (table u) select id from public.t",
		"select id from t union select id from u", "select id from generate_series(1, 3) id",
		"select distinct on (x) id from t where s::timestamptz > '2020-01-01' and x in (select id from u) order by x, id",
	}
	const tables = "create table t (id int, x int, s text); create table u (id int);"
	older, newer, want := tables, tables, placements{}
	for i, left := range queries {
		for j, right := range queries {
			name := fmt.Sprintf("v_%d_%d", i, j)
			older, newer = older+"create view "+name+" as "+left+";", newer+"create view "+name+" as "+right+";"
			want[name] = map[bool]string{true: "inlined", false: "a b"}[i == j]
		}
	}
	importAll(t, options{Replicated: []string{"t", "u"}}, newSite(t, oldest, "a", older), newSite(t, newest, "b", newer)).expect(t, want)
}

func testLocales(t *testing.T, oldest, newest *pgtest.Server) {
	describe := func(server *pgtest.Server, options string) api.Site {
		s := newSite(t, server, "a "+options, "")
		described := importAll(t, pgimport.Options{}, s).Sites[0]
		if described.Database != s.database || described.Encoding != value[string](t, s.reader, "show server_encoding") {
			t.Errorf("%s: got %+v", options, described)
		}
		const words = "unnest(array['a', 'B', 'é', 'É', 'z', '_c', 'ä', '10', '9']) w"
		if behaviour := "select string_agg(upper(w %[1]s), '' order by w %[1]s) from " + words; described.Collation != "" &&
			value[string](t, s.reader, fmt.Sprintf(behaviour, "")) != value[string](t, s.reader, fmt.Sprintf(behaviour, `collate "`+described.Collation+`"`)) {
			t.Errorf("%s is unlike collation %s", options, described.Collation)
		}
		return described
	}
	seen := map[string]string{}
	for _, c := range []struct{ oldest, newest, collation string }{
		{"locale 'POSIX' encoding 'LATIN1'", "locale 'C'", "C"},
		{"locale 'C.UTF-8'", "locale 'C.utf8'", "C.utf8"},
		{"lc_ctype 'C.UTF-8'", "lc_ctype 'C.utf8'", ""},
		{"", "locale_provider icu icu_locale 'en'", "en-x-icu"},
		{"", "locale_provider icu icu_locale 'sv-SE'", "sv-SE-x-icu"},
		{"", "locale_provider icu icu_locale 'en-u-kn'", ""},
		{"", "locale_provider icu icu_locale 'en' icu_rules '&z < a'", ""},
		{"", "locale_provider builtin builtin_locale 'C.UTF-8'", "pg_c_utf8"},
	} {
		got := describe(newest, c.newest)
		if got.Collation != c.collation || seen[got.Locale] != "" || strings.Contains(c.newest, "icu") && !strings.Contains(got.Locale, ".") {
			t.Errorf("%s: got %+v, after %q", c.newest, got, seen)
		}
		seen[got.Locale] = c.newest
		if c.oldest == "" {
			continue
		}
		if old := describe(oldest, c.oldest); old.Locale != got.Locale || old.Collation != got.Collation {
			t.Errorf("%s gives %+v, but %s gives %+v", c.oldest, old, c.newest, got)
		}
	}
}

func TestQueryLeavesNothingAndNeedsNoJIT(t *testing.T) {
	server := startServer(t, pgtest.Options{})
	a := newSite(t, server, "a", "create table t (id int primary key)")
	pooler, err := server.StartPooler(pgtest.TransactionPooling, 1)
	check(t, err)
	t.Cleanup(pooler.Stop)
	const settings = "select string_agg(name || setting, ' ') from pg_settings"
	first, second := connect(t, pooler.URL(a.database)), connect(t, pooler.URL(a.database))
	before := value[string](t, second, settings)
	for _, query := range []string{pgimport.Query(), pgimport.QueryWithValues(), pgimport.Definitions([]string{"t"}), pgimport.Brief([]string{"t"})} {
		if !pgimport.Recognize(value[string](t, first, query)) || value[string](t, second, settings) != before {
			t.Error("the query failed or changed a setting")
		}
		// PostgreSQL compiles a statement whose estimated cost is above jit_above_cost.
		plans := value[[]struct{ Plan map[string]any }](t, a.reader, "explain (format json)\n"+query)
		if cost := plans[0].Plan["Total Cost"].(float64); cost > 100 {
			t.Errorf("the query costs %g", cost)
		}
	}
}
