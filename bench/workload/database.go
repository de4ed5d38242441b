package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/pgimport"
	"github.com/planfront/planfront/internal/pgtest"
)

type database struct {
	conn *pgconn.PgConn
}

// open creates the tables. Both ways get the same memory, enough for their hash tables.
func open(ctx context.Context, server *pgtest.Server, tables string, parallel bool) (*database, error) {
	conn, err := pgconn.Connect(ctx, server.URL("postgres"))
	if err != nil {
		return nil, err
	}
	scripts := []string{"set work_mem = '64MB'", tables, "vacuum analyze"}
	if !parallel {
		scripts = append(scripts, "set max_parallel_workers_per_gather = 0")
	}
	for _, script := range scripts {
		if err := conn.Exec(ctx, script).Close(); err != nil {
			return nil, err
		}
	}
	return &database{conn}, nil
}

// scenario describes the tables as planfront import would.
func (d *database) scenario(ctx context.Context) (api.Scenario, error) {
	results, err := d.conn.Exec(ctx, pgimport.Query()).ReadAll()
	if err != nil {
		return api.Scenario{}, err
	}
	scenario, _, err := pgimport.Scenario([]pgimport.Site{{Output: string(results[0].Rows[0][0])}}, pgimport.Options{})
	return scenario, err
}

type elapsed struct{ wall, cpu time.Duration }

// statement is some SQL with its quickest times and its rows.
type statement struct {
	sql       string
	predicted float64
	elapsed
	rows string
}

func (d *database) run(ctx context.Context, statements []*statement) error {
	for _, s := range statements {
		start, cpuBefore := time.Now(), d.cpu()
		results, err := d.conn.Exec(ctx, s.sql).ReadAll()
		if err != nil {
			return fmt.Errorf("%w, in:\n%s", err, s.sql)
		}
		took := elapsed{time.Since(start), d.cpu() - cpuBefore}
		if s.wall > 0 {
			took = elapsed{min(took.wall, s.wall), min(took.cpu, s.cpu)}
		}
		var rows []string
		for _, result := range results {
			for _, row := range result.Rows {
				rows = append(rows, string(bytes.Join(row, []byte{0})))
			}
		}
		slices.Sort(rows)
		s.elapsed, s.rows = took, strings.Join(rows, "\n")
	}
	return nil
}

// cpu returns the CPU time of the connection's server process so far, or zero where the system is not Linux.
func (d *database) cpu() (nanoseconds time.Duration) {
	if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", d.conn.PID())); err == nil {
		_, _ = fmt.Sscan(string(stat), &nanoseconds)
	}
	return nanoseconds
}
