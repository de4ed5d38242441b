// Command workload compares the savings that core.Workload predicts with those that PostgreSQL
// shows, and checks that the rows are the same. Run it as ./build.sh bench workload [flags].
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/pgtest"
)

//go:embed sql
var files embed.FS

type settings struct {
	orders, rounds    int
	parallel, verbose bool
}

func main() {
	log.SetFlags(0)
	var s settings
	flag.IntVar(&s.orders, "orders", 300_000, "the `number` of orders; each has three lines on average")
	flag.IntVar(&s.rounds, "rounds", 3, "how often each workload runs in each way; its quickest time counts")
	flag.BoolVar(&s.parallel, "parallel", false, "let PostgreSQL use parallel workers, whose CPU time cannot be counted")
	flag.BoolVar(&s.verbose, "v", false, "print the SQL, and each statement's times")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := s.run(ctx)
	if stop(); err != nil {
		log.Fatal("workload: ", err)
	}
}

func (s settings) run(ctx context.Context) error {
	if s.orders < 1000 || s.rounds < 1 {
		return errors.New("-orders must be at least 1000, and -rounds at least 1")
	}
	server, err := pgtest.Start()
	if err != nil {
		return err
	}
	defer server.Stop()
	db, err := open(ctx, server, strings.ReplaceAll(read("tables"), "SCALE", strconv.Itoa(s.orders)), s.parallel)
	if err != nil {
		return err
	}
	scenario, err := db.scenario(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("PostgreSQL %s, %d orders, each query once, the quickest of %d rounds. Together includes the setup and the teardown.\n\n",
		db.conn.ParameterStatus("server_version"), s.orders, s.rounds)
	fmt.Println("| Workload | Queries | Shared results | Planning | Predicted saving | Apart | Together | Measured saving | In CPU time | GA against exact |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
	for _, name := range []string{"dashboard", "reports", "unrelated"} {
		if err := s.compare(ctx, db, scenario, name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func read(name string) string {
	text, err := files.ReadFile("sql/" + name + ".sql")
	if err != nil {
		panic(err)
	}
	return string(text)
}

func (s settings) compare(ctx context.Context, db *database, scenario api.Scenario, name string) error {
	queries, err := core.SplitQueries(read(name), api.Limits{})
	if err != nil {
		return err
	}
	request := api.WorkloadRequest{Scenario: scenario}
	for _, q := range queries {
		request.Queries = append(request.Queries, q.SQL)
	}
	start := time.Now()
	result, err := core.Workload(ctx, request, core.Options{})
	if err != nil {
		return err
	}
	planning := time.Since(start)
	request.Search.Method = api.Exact
	exact, err := core.Workload(ctx, request, core.Options{})
	if err != nil {
		return err
	}
	apart, together, err := s.measure(ctx, db, request.Queries, result)
	if err != nil {
		return err
	}
	cpu := "not known"
	if apart.cpu > 0 && !s.parallel {
		cpu = saving(apart.cpu.Seconds(), together.cpu.Seconds())
	}
	fmt.Printf("| %s | %d | %d | %d ms | %s | %.2f s | %.2f s | %s | %s | %.3f |\n", name, len(queries), len(result.Shared), planning.Milliseconds(),
		saving(result.Cost.Separate, result.Cost.Shared), apart.wall.Seconds(), together.wall.Seconds(),
		saving(apart.wall.Seconds(), together.wall.Seconds()), cpu, result.Cost.Shared/exact.Cost.Shared)
	return nil
}

func saving(apart, together float64) string { return fmt.Sprintf("%.0f%%", 100*(1-together/apart)) }

// measure runs the queries as they were written, and the result, in turns. It adds up each statement's quickest time.
func (s settings) measure(ctx context.Context, db *database, queries []string, result *api.WorkloadResult) (apart, together elapsed, err error) {
	var plain, shared []*statement
	for _, table := range result.Shared {
		shared = append(shared, &statement{sql: table.SQL, predicted: table.Cost})
	}
	for i, q := range result.Queries {
		plain, shared = append(plain, &statement{sql: queries[i], predicted: q.Separate}), append(shared, &statement{sql: q.SQL, predicted: q.Shared})
	}
	shared = append(shared, &statement{sql: result.Teardown})
	for range s.rounds {
		if err := errors.Join(db.run(ctx, plain), db.run(ctx, shared)); err != nil {
			return apart, together, err
		}
	}
	for i, original := range plain {
		if original.rows != shared[len(result.Shared)+i].rows {
			return apart, together, fmt.Errorf("query %d returns other rows", i+1)
		}
	}
	return s.total(plain), s.total(shared), nil
}

func (s settings) total(statements []*statement) (sum elapsed) {
	for _, st := range statements {
		if sum.wall, sum.cpu = sum.wall+st.wall, sum.cpu+st.cpu; s.verbose {
			log.Printf("-- predicted %.0f ms, took %d ms, CPU %d ms\n%s\n", 1000*st.predicted, st.wall.Milliseconds(), st.cpu.Milliseconds(), st.sql)
		}
	}
	return sum
}
