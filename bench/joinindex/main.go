// Command joinindex compares what the join index adviser predicts with what PostgreSQL
// measures: sizes, the times of queries, and upkeep. Run it as ./build.sh bench joinindex [flags].
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/pgtest"
)

func main() {
	log.SetFlags(0)
	persons := flag.Int("persons", 20_000, "`rows` of the smaller table, from 1000; the larger has ten times as many")
	repeats := flag.Int("repeats", 3, "`number` of runs of each statement, of which the quickest counts")
	flag.Parse()
	if *persons < written || *repeats < 1 {
		log.Fatal("joinindex: -persons must be at least 1000, and -repeats positive")
	}
	if err := run(context.Background(), *persons, *repeats); err != nil {
		log.Fatal("joinindex: ", err)
	}
}

// written is the rows of the insert that times the triggers.
const written = 1000

func run(ctx context.Context, persons, repeats int) error {
	r := request(persons)
	result, err := core.Workload(ctx, r, core.Options{})
	if err != nil {
		return err
	}
	server, err := pgtest.Start()
	if err != nil {
		return err
	}
	defer server.Stop()
	config, err := pgx.ParseConfig(server.URL("postgres") + "&max_parallel_workers_per_gather=0&log_statement_stats=on&client_min_messages=log")
	if err != nil {
		return err
	}
	b := &bench{ctx: ctx, repeats: repeats, scenario: r.Scenario}
	config.OnNotice = b.hear
	if b.conn, err = pgx.ConnectConfig(ctx, config); err != nil {
		return err
	}
	b.exec(schema + contents(persons))
	b.exec("vacuum analyze")

	fmt.Println("| Join | Chosen | Pairs | MB | Query alone, ms | With the join index, ms | With a plain index, ms | Upkeep of a row, ms |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	for i, join := range joins {
		at := slices.IndexFunc(result.JoinIndexes, func(a api.JoinIndexAdvice) bool { return a.Queries[0] == i })
		if at < 0 {
			return fmt.Errorf("no index was weighed for %s", r.Queries[i])
		}
		if line := b.compare(r.Queries[i], join.plain, result.JoinIndexes[at]); b.err == nil {
			fmt.Println("|", join.name, line)
		}
	}
	fmt.Println("\nEach pair of figures is predicted / measured. Measured times are the server's CPU.")
	return b.err
}

// bench keeps the first error, after which it does nothing.
type bench struct {
	ctx      context.Context
	conn     *pgx.Conn
	repeats  int
	scenario api.Scenario
	err      error
	// seconds is the server's CPU time for the latest statement, which other load hardly changes.
	seconds float64
}

func (b *bench) hear(_ *pgconn.PgConn, notice *pgconn.Notice) {
	var user, system float64
	if _, err := fmt.Sscanf(notice.Detail, "! system usage stats:\n! %f s user, %f s system", &user, &system); err == nil {
		b.seconds = user + system
	}
}

func (b *bench) compare(query, plain string, a api.JoinIndexAdvice) string {
	alone, through := b.plan(query), b.plan(query, a.Index)
	bareWrite := b.undone("", additions(written))
	b.exec(a.DDL)
	b.exec("vacuum " + a.Index.Name)
	pairs, bytes := b.number("select count(*) from "+a.Index.Name), b.number("select pg_total_relation_size('"+a.Index.Name+"')")
	before, after := b.undone("", query), b.undone("", through.SQL)
	if b.number(fmt.Sprintf("select count(*) from ((%s) except all (%s) union all ((%[2]s) except all (%[1]s))) d", query, through.SQL)) > 0 {
		b.err = fmt.Errorf("other rows from %s", through.SQL)
	}
	// Here, as in the prediction, a trigger has no plain index to help it.
	upkeep := (b.undone("", additions(written)) - bareWrite) / written
	b.exec(a.DropSQL)
	b.exec("vacuum full message")
	b.exec("vacuum analyze")
	peer := "has one"
	if plain != "" {
		peer = figure(b.undone(plain, query))
	}
	chosen := map[bool]string{true: "yes", false: "no"}[a.Chosen]
	return fmt.Sprintf("| %s | %.0f / %.0f | %s | %s | %s | %s | %s |", chosen, *a.Index.Rows, pairs, beside(a.DiskBytes/1e6, bytes/1e6),
		beside(1e3*alone.Cost.Work, before), beside(1e3*through.Cost.Work, after), peer, beside(1e3*a.UpkeepPerWrite[slices.Index(a.Tables, "message")], upkeep))
}

func beside(predicted, measured float64) string { return figure(predicted) + " / " + figure(measured) }

func figure(x float64) string {
	if x >= 100 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.2g", x)
}

func (b *bench) plan(query string, indexes ...api.JoinIndex) api.Plan {
	s := b.scenario
	s.SQL, s.JoinIndexes = query, indexes
	result, err := core.Optimize(b.ctx, s, core.Options{})
	if err != nil {
		b.err = err
		return api.Plan{}
	}
	return result.Plans[0]
}

func (b *bench) exec(script string) {
	if b.err == nil {
		b.err = b.conn.PgConn().Exec(b.ctx, script).Close()
	}
}

func (b *bench) number(query string) (n float64) {
	if b.err == nil {
		b.err = b.conn.QueryRow(b.ctx, query).Scan(&n)
	}
	return n
}

// undone returns a statement's least milliseconds of CPU after a setup, and takes both back.
func (b *bench) undone(setup, statement string) float64 {
	least := math.Inf(1)
	b.exec("begin;" + setup)
	for range b.repeats {
		b.exec("savepoint run")
		b.seconds = math.NaN()
		b.exec(statement)
		least = min(least, 1e3*b.seconds)
		b.exec("rollback to run")
	}
	b.exec("rollback")
	return least
}
