package main

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/planfront/planfront/bench/harness"
	"github.com/planfront/planfront/bench/timing"
	"github.com/planfront/planfront/core/api"
)

// planner is a way for PostgreSQL to order joins.
type planner struct {
	name, setting string
}

var (
	exhaustive = planner{"exhaustive", "set geqo = off"}
	genetic    = planner{"GEQO on 100 tables", "set geqo = on"}
)

// reorderAll leaves the whole order of any query to the planner.
const reorderAll = "set join_collapse_limit = 1000; set from_collapse_limit = 1000; set max_parallel_workers_per_gather = 0"

// reportUsage makes the planner send its CPU time in a notice.
const reportUsage = "set log_planner_stats = on"

// fill gives a table made-up rows. It writes the statement from the table's columns.
const fill = `
select format('insert into %s select %s from generate_series(1, %s) n', attrelid::regclass, string_agg(
	case typcategory when 'N' then 'n' when 'S' then 'n::text' when 'D' then '(date ''2000-01-01'' + n)' else 'null' end
		|| format('::%s', format_type(atttypid, atttypmod)), ', ' order by attnum), $2::int)
from pg_attribute join pg_type on pg_type.oid = atttypid
where attrelid = $1::text::regclass and attnum > 0 and not attisdropped
group by attrelid`

// Tables hold a sample of their rows, so that their sizes are in proportion.
const (
	sampleShare = 1000
	fewestRows  = 100
)

// contestant creates the queries' tables, and returns the planner that plans them.
func (p planner) contestant(db *harness.Postgres, queries []api.Scenario) *contestant {
	created := map[string]bool{}
	for _, s := range queries {
		if !created[s.Schema] {
			create(db, s)
		}
		created[s.Schema] = true
	}
	db.Run(strings.Join([]string{"analyze", p.setting, reorderAll, reportUsage}, "; "))
	version, _, _ := strings.Cut(db.Version(), " ")
	return &contestant{name: "PostgreSQL " + version + ", " + p.name, plan: func(context.Context) outcome { return explain(db, queries) }}
}

func create(db *harness.Postgres, s api.Scenario) {
	db.Run(s.Schema)
	for _, table := range s.Tables {
		rows := fewestRows
		if table.Rows != nil {
			rows = int(min(*table.Rows, max(*table.Rows/sampleShare, fewestRows)))
		}
		db.Run(harness.Value[string](db, fill, table.Name, rows))
	}
}

// explain reports PostgreSQL's own planning times, which leave out parsing and the connection.
func explain(db *harness.Postgres, queries []api.Scenario) (o outcome) {
	type explained [1]struct {
		Milliseconds float64 `json:"Planning Time"`
	}
	db.Usage = nil
	for _, q := range queries {
		planning := harness.Value[explained](db, "explain (summary, format json) "+q.SQL, pgx.QueryExecModeExec)
		o.runs = append(o.runs, timing.Run{Elapsed: time.Duration(planning[0].Milliseconds * float64(time.Millisecond))})
	}
	for _, cpu := range db.Usage {
		o.cpu += cpu
	}
	return o
}
