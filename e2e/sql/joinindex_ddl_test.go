package sql

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

const (
	oddTable = `"Odd's"."Bänder with $body$, a ""quote"" and a name of sixty-three bytes"`
	byEmail  = "select a.id, v.pages from account a join visit v on v.email = a.email"
)

// indexedQueries join on an equality to a partitioned table with a composite key, on a range, and a table with itself.
var indexedQueries = []string{
	byEmail,
	`select v.day, b."new" from visit v join ` + oddTable + ` b on v.pages between b."from" and b."$body$"`,
	"select x.id, y.id from account x join account y on x.score < y.score",
}

// indexed is a database with the advised indexes of some queries.
type indexed struct {
	database
	t        *testing.T
	scenario api.Scenario
	advice   []api.JoinIndexAdvice
}

func open(t *testing.T, name string) database {
	conn, err := pgconn.Connect(t.Context(), server.URL(name)+"&statement_timeout=20s")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return database{name, conn}
}

func adviceFor(t *testing.T, s api.Scenario, queries ...string) []api.JoinIndexAdvice {
	result, err := core.Workload(t.Context(), api.WorkloadRequest{Scenario: s, Queries: queries}, core.Options{})
	if err != nil {
		t.Fatal(err)
	} else if len(result.JoinIndexes) != len(queries) {
		t.Fatalf("%d indexes for %d queries: %q", len(result.JoinIndexes), len(queries), result.Warnings)
	}
	return result.JoinIndexes
}

func newIndexed(t *testing.T, name, rows string, queries ...string) indexed {
	s := api.Scenario{Schema: readFile(t, "testdata/joinindex/schema.sql")}
	if err := createDatabase(name, s.Schema+rows); err != nil {
		t.Fatal(err)
	}
	x := indexed{open(t, name), t, s, adviceFor(t, s, queries...)}
	for _, a := range x.advice {
		x.must(a.DDL)
	}
	return x
}

func (d database) exec(ctx context.Context, script string) error {
	return d.conn.Exec(ctx, script).Close()
}

func (x indexed) must(script string) {
	x.t.Helper()
	if err := x.exec(x.t.Context(), script); err != nil {
		x.t.Fatalf("%v\n%s", err, script)
	}
}

func (x indexed) rowsOf(query string) answer {
	x.t.Helper()
	a, err := x.ask(x.t.Context(), query, false)
	if err != nil {
		x.t.Fatalf("%v\n%s", err, query)
	}
	return a
}

func (x indexed) number(query string) float64 {
	n, err := strconv.ParseFloat(strings.Trim(x.rowsOf(query).rows[0], `"`), 64)
	if err != nil {
		x.t.Fatal(err)
	}
	return n
}

// wantExact compares each index with its definition, and returns the pairs of the smallest.
func (x indexed) wantExact(after string) int {
	x.t.Helper()
	var sizes []int
	for _, a := range x.advice {
		want := x.rowsOf(a.Index.SQL)
		if f := x.agrees(x.t.Context(), `table "`+a.Index.Name+`"`, false, want); f != nil {
			x.t.Fatalf("after %s\n%v", after, f)
		}
		sizes = append(sizes, len(want.rows))
	}
	return slices.Min(sizes)
}

// randomWrite returns a statement that may break a key, and then changes nothing.
func randomWrite(random *rand.Rand) string {
	n := func() int { return random.IntN(8) }
	email := func() string { return []string{"null", "'a'", "'b'", "'c'"}[random.IntN(4)] }
	account := func() string {
		return fmt.Sprintf("insert into account values (%d, %s, nullif(%d, 0))", n(), email(), n())
	}
	visit := func() string { return fmt.Sprintf("insert into visit values (%d, %d, %s, %d)", n(), n(), email(), n()) }
	switch kind := random.IntN(60); {
	case kind == 0:
		return "truncate " + []string{"account", "visit", oddTable, "account, visit"}[random.IntN(4)]
	case kind < 12:
		return account() + fmt.Sprintf(" on conflict (id) do update set email = excluded.email, score = %d", n())
	case kind < 22:
		return visit()
	case kind < 28:
		return fmt.Sprintf("insert into %s values ('%d', %d, %d)", oddTable, n(), n()/2, n())
	}
	writes := []string{
		"with added as (" + account() + ") " + visit(),
		"begin; savepoint s; " + visit() + "; rollback to s; " + account() + "; commit",
		fmt.Sprintf("insert into visit_late values (7, %d, %s, %d)", n(), email(), n()),
		fmt.Sprintf("update account set id = id + %d", 1-2*random.IntN(2)),
		fmt.Sprintf("update account set email = %s, score = 7 - score where id < %d", email(), n()),
		"update account set note = 'x'",
		fmt.Sprintf("update visit set day = 7 - day, pages = %d where n = %d", n(), n()),
		fmt.Sprintf("update visit set email = %s where day = %d", email(), n()),
		fmt.Sprintf(`update %s set "new" = "new" || 'x', "from" = %d where "$body$" = %d`, oddTable, n()/2, n()),
		fmt.Sprintf("delete from account where id %% 8 = %d", n()),
		fmt.Sprintf("delete from visit where day = %d", n()),
		fmt.Sprintf(`delete from %s where "$body$" = %d`, oddTable, n()),
		"begin; set local session_replication_role = replica; " + visit() + "; commit",
	}
	return writes[random.IntN(len(writes))]
}

func hasCode(err error, codes ...string) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.Contains(codes, refusal.Code)
}

const uniqueViolation, serializationFailure, deadlock = "23505", "40001", "40P01"

func TestJoinIndexTriggersFollowWrites(t *testing.T) {
	x := newIndexed(t, "triggers", "insert into account values (1, 'a', 1), (2, 'a', 2); insert into visit values (1, 1, 'a', 3)", indexedQueries...)
	x.wantExact("the DDL")
	plans := map[string]string{}
	for _, a := range x.advice {
		s := tempting(x.scenario, []api.JoinIndex{a.Index})
		s.SQL, s.Objectives = indexedQueries[a.Queries[0]], []api.Objective{api.Work}
		plans[s.SQL] = throughIndex(t, s)[0].SQL
	}
	random, filled := rand.New(rand.NewPCG(*dataSeed, 10)), 0
	const writes = 300
	for range writes {
		write := randomWrite(random)
		if err := x.exec(t.Context(), write); hasCode(err, uniqueViolation) {
			x.must("rollback")
		} else if err != nil {
			t.Fatalf("%v\n%s", err, write)
		}
		filled += min(1, x.wantExact(write))
		for query, plan := range plans {
			if f := x.agrees(t.Context(), plan, false, x.rowsOf(query)); f != nil {
				t.Fatalf("after %s\n%v", write, f)
			}
		}
	}
	if filled < writes/2 {
		t.Errorf("all indexes had pairs after only %d writes", filled)
	}

	for _, a := range x.advice {
		x.must(`delete from "` + a.Index.Name + `";` + a.RefreshSQL)
	}
	x.wantExact("a refresh")
	for _, a := range x.advice {
		x.must(a.DropSQL)
	}
	const leftovers = `select count(*) from (select relname from pg_class union all select proname from pg_proc union all select tgname from pg_trigger) o (name)
		where name like '%\_pairs%'`
	if n := x.number(leftovers); n > 0 {
		t.Errorf("%g objects are left", n)
	}
}

// Each writer adds a row that matches the other's, which it cannot see when it writes.
func TestJoinIndexConcurrentWriters(t *testing.T) {
	x := newIndexed(t, "writers", "", byEmail)
	first, second := x, x
	first.database, second.database = open(t, x.name), open(t, x.name)
	for i, level := range []string{"read committed", "repeatable read", "serializable"} {
		first.must(fmt.Sprintf("begin; insert into account values (%d, '%s')", i, level))
		write, done := fmt.Sprintf("begin isolation level %s; insert into visit values (%d, 1, '%[1]s'); commit", level, i), make(chan error, 1)
		go func() { done <- second.exec(t.Context(), write) }()
		for len(done) == 0 && x.number(fmt.Sprintf("select cardinality(pg_blocking_pids(%d))", second.conn.PID())) == 0 {
			time.Sleep(time.Millisecond)
		}
		first.must("commit")
		if err := <-done; i > 0 && hasCode(err, serializationFailure) {
			second.must("rollback; " + write)
		} else if err != nil {
			t.Fatal(err)
		}
		if pairs := x.wantExact(level); pairs != i+1 {
			t.Errorf("%d pairs after %s", pairs, level)
		}
	}
}

func TestJoinIndexRacingWriters(t *testing.T) {
	x := newIndexed(t, "racing", "", indexedQueries...)
	levels, done := []string{"read committed", "read committed", "repeatable read"}, make(chan error)
	for i, level := range levels {
		writer, random := open(t, x.name), rand.New(rand.NewPCG(*dataSeed, uint64(i)))
		go func() {
			err := writer.exec(t.Context(), "set deadlock_timeout = '10ms'; set default_transaction_isolation = '"+level+"'")
			for n := 0; n < 100 && err == nil; n++ {
				if err = writer.exec(t.Context(), randomWrite(random)); hasCode(err, uniqueViolation, serializationFailure, deadlock) {
					err = writer.exec(t.Context(), "rollback")
				}
			}
			done <- err
		}()
	}
	for range levels {
		if err := <-done; err != nil {
			t.Error(err)
		}
	}
	x.wantExact("the race")
}

func TestJoinIndexFollowsAWriterWhoSeesLess(t *testing.T) {
	x := newIndexed(t, "privileges", "insert into account values (1, 'a')", byEmail)
	x.must(`drop role if exists visitor; create role visitor; grant insert on visit to visitor;
		begin; set local role visitor; create temporary table account (id int, email text) on commit drop;
		insert into visit values (1, 1, 'a'); commit; drop owned by visitor`)
	if pairs := x.wantExact("the insert"); pairs != 1 {
		t.Errorf("%d pairs", pairs)
	}
}

func TestJoinIndexSizeIsAsAdvised(t *testing.T) {
	x := newIndexed(t, "sizes", `insert into account select i, i from generate_series(1, 5000) i;
		insert into visit select i % 8, i, 1 + i % 5000 from generate_series(1, 30000) i`, byEmail)
	x.scenario.Tables = []api.Table{
		{Name: "account", Rows: new(5000.0), Columns: []api.Column{{Name: "email", Distinct: new(5000.0)}}},
		{Name: "visit", Rows: new(30000.0), Columns: []api.Column{{Name: "email", Distinct: new(5000.0)}}},
	}
	a := adviceFor(t, x.scenario, byEmail)[0]
	pairs, bytes := x.number("select count(*) from "+a.Index.Name), x.number("select pg_total_relation_size('"+a.Index.Name+"')")
	if pairs != *a.Index.Rows || a.DiskBytes < 0.95*bytes || a.DiskBytes > 1.05*bytes {
		t.Errorf("advised %g pairs in %g bytes; there are %g in %g", *a.Index.Rows, a.DiskBytes, pairs, bytes)
	}
}
