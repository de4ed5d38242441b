// Command workload compares the savings that core.Workload predicts with those that PostgreSQL
// shows, and checks that the rows are the same. Run it as ./build.sh bench workload [flags].
package main

import (
	"context"
	"embed"
	"flag"
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/planfront/planfront/bench/harness"
	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

//go:embed sql
var files embed.FS

type settings struct {
	orders, rounds    int
	parallel, verbose bool
}

func main() {
	var s settings
	flag.IntVar(&s.orders, "orders", 300_000, "the `number` of orders; each has three lines on average")
	flag.IntVar(&s.rounds, "rounds", 3, "how often each workload runs in each way; its quickest time counts")
	flag.BoolVar(&s.parallel, "parallel", false, "let PostgreSQL use parallel workers, whose CPU time cannot be counted")
	flag.BoolVar(&s.verbose, "v", false, "print the SQL, and each statement's times")
	harness.Main("workload", func(ctx context.Context) {
		harness.Require(s.orders >= 1000 && s.rounds >= 1, "-orders must be at least 1000, and -rounds at least 1")
		harness.WithPostgres(ctx, func(db *harness.Postgres) { s.run(ctx, db) })
	})
}

func (s settings) run(ctx context.Context, db *harness.Postgres) {
	scenario := s.load(db)
	fmt.Printf("PostgreSQL %s, %d orders, each query once, the quickest of %d rounds. Together includes the setup and the teardown.\n\n",
		db.Version(), s.orders, s.rounds)
	fmt.Println("| Workload | Queries | Shared results | Planning | Predicted saving | Apart | Together | Measured saving | In CPU time | GA against exact |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
	for _, name := range []string{"dashboard", "reports", "unrelated"} {
		s.compare(ctx, db, scenario, name)
	}
}

func read(name string) string { return string(harness.Must(files.ReadFile("sql/" + name + ".sql"))) }

func (s settings) compare(ctx context.Context, db *harness.Postgres, scenario api.Scenario, name string) {
	queries := harness.Must(core.SplitQueries(read(name), api.Limits{}))
	request := api.WorkloadRequest{Scenario: scenario}
	for _, q := range queries {
		request.Queries = append(request.Queries, q.SQL)
	}
	start := time.Now()
	result := harness.Must(core.Workload(ctx, request, core.Options{}))
	planning := time.Since(start)
	request.Search.Method = api.Exact
	exact := harness.Must(core.Workload(ctx, request, core.Options{}))
	apart, together := s.measure(db, name, request.Queries, result)
	cpu := "not known"
	if apart.cpu > 0 && !s.parallel {
		cpu = saving(apart.cpu.Seconds(), together.cpu.Seconds())
	}
	fmt.Printf("| %s | %d | %d | %d ms | %s | %.2f s | %.2f s | %s | %s | %.3f |\n", name, len(queries), len(result.Shared), planning.Milliseconds(),
		saving(result.Cost.Separate, result.Cost.Shared), apart.wall.Seconds(), together.wall.Seconds(),
		saving(apart.wall.Seconds(), together.wall.Seconds()), cpu, result.Cost.Shared/exact.Cost.Shared)
}

func saving(apart, together float64) string { return fmt.Sprintf("%.0f%%", 100*(1-together/apart)) }

// measure runs the queries as they were written, and the result, in turns. It adds up each statement's quickest time.
func (s settings) measure(db *harness.Postgres, name string, queries []string, result *api.WorkloadResult) (apart, together elapsed) {
	var plain, shared []*statement
	for _, table := range result.Shared {
		shared = append(shared, &statement{sql: table.SQL, predicted: table.Cost})
	}
	for i, q := range result.Queries {
		plain, shared = append(plain, &statement{sql: queries[i], predicted: q.Separate}), append(shared, &statement{sql: q.SQL, predicted: q.Shared})
	}
	shared = append(shared, &statement{sql: result.Teardown})
	for range s.rounds {
		for _, st := range slices.Concat(plain, shared) {
			st.run(db)
		}
	}
	for i, original := range plain {
		harness.Require(original.rows == shared[len(result.Shared)+i].rows, "%s: query %d returns other rows", name, i+1)
	}
	return s.total(plain), s.total(shared)
}

func (s settings) total(statements []*statement) (sum elapsed) {
	for _, st := range statements {
		sum.wall, sum.cpu = sum.wall+st.wall, sum.cpu+st.cpu
		if s.verbose {
			log.Printf("-- predicted %.0f ms, took %d ms, CPU %d ms\n%s\n", 1000*st.predicted, st.wall.Milliseconds(), st.cpu.Milliseconds(), st.sql)
		}
	}
	return sum
}
