// Command joinindex compares what the join index adviser predicts with what PostgreSQL
// measures: sizes, the times of queries, and upkeep. Run it as ./build.sh bench joinindex [flags].
package main

import (
	"context"
	"flag"
	"fmt"
	"math"
	"slices"

	"github.com/planfront/planfront/bench/harness"
	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

func main() {
	persons := flag.Int("persons", 20_000, "`rows` of the smaller table, from 1000; the larger has ten times as many")
	repeats := flag.Int("repeats", 3, "`number` of runs of each statement, of which the quickest counts")
	harness.Main("joinindex", func(ctx context.Context) {
		harness.Require(*persons >= written && *repeats >= 1, "-persons must be at least 1000, and -repeats positive")
		harness.WithPostgres(ctx, func(db *harness.Postgres) { bench{db, *repeats, request(*persons)}.run(ctx, *persons) })
	})
}

// written is the rows of the insert that times the triggers.
const written = 1000

type bench struct {
	db       *harness.Postgres
	repeats  int
	workload api.WorkloadRequest
}

func (b bench) run(ctx context.Context, persons int) {
	advice := harness.Must(core.Workload(ctx, b.workload, core.Options{})).JoinIndexes
	b.db.Run("set max_parallel_workers_per_gather = 0; set log_statement_stats = on")
	b.db.Run(schema + contents(persons))
	b.db.Run("vacuum analyze")

	fmt.Println("| Join | Chosen | Pairs | MB | Query alone, ms | With the join index, ms | With a plain index, ms | Upkeep of a row, ms |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	for i, join := range joins {
		at := slices.IndexFunc(advice, func(a api.JoinIndexAdvice) bool { return a.Queries[0] == i })
		harness.Require(at >= 0, "no index was weighed for %s", b.workload.Queries[i])
		fmt.Println("|", join.name, b.compare(ctx, b.workload.Queries[i], join.plain, advice[at]))
	}
	fmt.Println("\nEach pair of figures is predicted / measured. Measured times are the server's CPU.")
}

func (b bench) compare(ctx context.Context, query, plain string, a api.JoinIndexAdvice) string {
	alone, through := b.plan(ctx, query), b.plan(ctx, query, a.Index)
	bareWrite := b.undone("", additions(written))
	b.db.Run(a.DDL)
	b.db.Run("vacuum " + a.Index.Name)
	pairs, bytes := b.number("select count(*) from "+a.Index.Name), b.number("select pg_total_relation_size('"+a.Index.Name+"')")
	before, after := b.undone("", query), b.undone("", through.SQL)
	differing := b.number(fmt.Sprintf("select count(*) from ((%s) except all (%s) union all ((%[2]s) except all (%[1]s))) d", query, through.SQL))
	harness.Require(differing == 0, "other rows from %s", through.SQL)
	// Here, as in the prediction, a trigger has no plain index to help it.
	upkeep := (b.undone("", additions(written)) - bareWrite) / written
	b.db.Run(a.DropSQL)
	b.db.Run("vacuum full message")
	b.db.Run("vacuum analyze")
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

func (b bench) plan(ctx context.Context, query string, indexes ...api.JoinIndex) api.Plan {
	s := b.workload.Scenario
	s.Title, s.SQL, s.JoinIndexes = query, query, indexes
	return harness.Optimize(ctx, s, nil).Plans[0]
}

func (b bench) number(query string) float64 { return harness.Value[float64](b.db, query) }

// undone returns a statement's least milliseconds of the server's CPU, which other
// load hardly changes. It runs a setup first, and takes both back.
func (b bench) undone(setup, statement string) float64 {
	least := math.Inf(1)
	b.db.Run("begin;" + setup)
	for range b.repeats {
		b.db.Run("savepoint run")
		b.db.Usage = nil
		b.db.Run(statement)
		least = min(least, 1e3*b.db.Usage[len(b.db.Usage)-1].Seconds())
		b.db.Run("rollback to run")
	}
	b.db.Run("rollback")
	return least
}
