package optimize

import (
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
)

// cycling is how PostgreSQL prints a CYCLE clause, which its own grammar refuses.
const cycling = `with recursive r(id) as (select 1 union all select id from r)
	cycle id set looped to 'y'::text default 'n'::text using path select id from r`

func TestWhatCannotBeReadFailsOnlyItsReaders(t *testing.T) {
	schema := `create table t (id int primary key);
		create view loops as select 1 as id;
		create or replace view public.loops (id) with (security_barrier) as ` + cycling + `;
		create view bare () as SELECT;
		create view above as select * from loops;
		create view unbound as select nothing from t;
		create view deep as select ` + strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000) + `;
		create view ruled as select null::int as id;
		create rule "_RETURN" as on select to ruled do instead ` + cycling + `;
		create materialized view stored as ` + cycling + ` with no data;
		create function f() returns setof int stable begin atomic ` + cycling + `; end;
		create function g(int) returns int immutable return 1;
		create function g(text) returns int of some new kind;
		create procedure p() begin atomic ` + cycling + `; end;
		create policy mine on t using (id in (` + cycling + `));
		create constraint trigger late after some new event on t execute function f();
		comment on some new object is 'x';
		create table u (id int);
		create view last as ` + cycling
	in := func(sql string) api.Scenario { return api.Scenario{SQL: sql, Schema: schema} }

	for query, want := range map[string][]string{
		"select * from t, u":           {"t@local", "u@local"},
		"select id from stored, f() f": {"stored@local"},
		"select id from ruled":         {"ruled@local"},
	} {
		if got := reads(mustPlan(t, in(query)).Plans[0].Tree); !slices.Equal(got, want) {
			t.Errorf("%s reads %q", query, got)
		}
	}
	shared := func(call string) bool {
		grouped := "(select count(*) from t where id = " + call + ")"
		return strings.Contains(mustPlan(t, in("select "+grouped+", "+grouped)).Plans[0].SQL, "materialized")
	}
	if !shared("1") || shared("g('x')") {
		t.Error("a function that cannot be read must count as volatile")
	}
	for _, view := range []string{"loops", "bare", "above", "last"} {
		wantRefusal(t, in("select * from "+view), api.SyntaxError, "sql:1:15: in view ", "cannot be read", "syntax error")
	}
	wantRefusal(t, in("select * from unbound"), api.UnknownColumn, "in view unbound")
	wantRefusal(t, in("select * from deep"), api.LimitExceeded, "in view deep")
}

func TestAFaultThatMayHideATableKeepsItsPlace(t *testing.T) {
	for schema, place := range map[string]string{
		"create view v as select 1;\ncreate table t (id int primary);": "schema:2:31",
		"create view v as select 1\ncreate table t (id int);":          "schema:2:1",
		"create view v as select (1;\ncreate table t (id int);":        "schema:1:27",
		"create view v as select 'a;\ncreate table t (id int);":        "schema:1:25",
		"create view v as select 1 /*;\ncreate table t (id int);":      "schema:1:27",
		"create view as select 1;":                                     "schema:1:13",
		"create table t as " + cycling:                                 "schema:2:",
	} {
		wantRefusal(t, api.Scenario{SQL: "select 1", Schema: schema}, api.SyntaxError, place)
	}
}
