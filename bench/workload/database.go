package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/planfront/planfront/bench/harness"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/pgimport"
)

// load creates the tables, and describes them as planfront import would.
// Both ways get the same memory, enough for their hash tables.
func (s settings) load(db *harness.Postgres) api.Scenario {
	db.Run("set work_mem = '64MB'")
	db.Run(strings.ReplaceAll(read("tables"), "SCALE", strconv.Itoa(s.orders)))
	db.Run("vacuum analyze")
	if !s.parallel {
		db.Run("set max_parallel_workers_per_gather = 0")
	}
	scenario, _, err := pgimport.Scenario([]pgimport.Site{{Output: string(db.Run(pgimport.Query())[0].Rows[0][0])}}, pgimport.Options{})
	harness.Check(err)
	return scenario
}

type elapsed struct{ wall, cpu time.Duration }

// statement is some SQL with its quickest times and its rows.
type statement struct {
	sql       string
	predicted float64
	elapsed
	rows string
}

func (s *statement) run(db *harness.Postgres) {
	start, cpuBefore := time.Now(), serverCPU(db)
	results := db.Run(s.sql)
	took := elapsed{time.Since(start), serverCPU(db) - cpuBefore}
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

// serverCPU returns the CPU time of the connection's server process so far, or zero where the system is not Linux.
func serverCPU(db *harness.Postgres) (nanoseconds time.Duration) {
	if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", db.PgConn().PID())); err == nil {
		_, _ = fmt.Sscan(string(stat), &nanoseconds)
	}
	return nanoseconds
}
