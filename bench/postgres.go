package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/bench/timing"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/pgtest"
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
const reportUsage = "set log_planner_stats = on; set client_min_messages = log"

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

// postgres is the peer: a server with the workload's tables.
type postgres struct {
	server  *pgtest.Server
	conn    *pgx.Conn
	version string
	queries []api.Scenario
	// cpu sums what the planner has reported.
	cpu time.Duration
}

func startPostgres(ctx context.Context, planner planner, queries []api.Scenario) (*postgres, error) {
	server, err := pgtest.Start()
	if err != nil {
		return nil, err
	}
	p := &postgres{server: server, queries: queries}
	if err := p.load(ctx, planner); err != nil {
		p.stop()
		return nil, fmt.Errorf("loading PostgreSQL: %w", err)
	}
	return p, nil
}

func (p *postgres) stop() { p.server.Stop() }

func (p *postgres) load(ctx context.Context, planner planner) error {
	config, err := pgx.ParseConfig(p.server.URL("postgres"))
	if err != nil {
		return err
	}
	config.OnNotice = p.noteUsage
	if p.conn, err = pgx.ConnectConfig(ctx, config); err != nil {
		return err
	}
	p.version, _, _ = strings.Cut(p.conn.PgConn().ParameterStatus("server_version"), " ")
	created := map[string]bool{}
	for _, s := range p.queries {
		if !created[s.Schema] {
			if err := p.create(ctx, s); err != nil {
				return err
			}
		}
		created[s.Schema] = true
	}
	_, err = p.conn.Exec(ctx, strings.Join([]string{"analyze", planner.setting, reorderAll, reportUsage}, "; "))
	return err
}

func (p *postgres) create(ctx context.Context, s api.Scenario) error {
	if _, err := p.conn.Exec(ctx, s.Schema); err != nil {
		return err
	}
	for _, table := range s.Tables {
		rows, insert := fewestRows, ""
		if table.Rows != nil {
			rows = int(min(*table.Rows, max(*table.Rows/sampleShare, fewestRows)))
		}
		if err := p.conn.QueryRow(ctx, fill, table.Name, rows).Scan(&insert); err != nil {
			return err
		}
		if _, err := p.conn.Exec(ctx, insert); err != nil {
			return err
		}
	}
	return nil
}

func (p *postgres) noteUsage(_ *pgconn.PgConn, notice *pgconn.Notice) {
	var user, system float64
	if _, err := fmt.Sscanf(notice.Detail, "! system usage stats:\n! %f s user, %f s system", &user, &system); err == nil {
		p.cpu += time.Duration((user + system) * float64(time.Second))
	}
}

// plan reports PostgreSQL's own planning times, which leave out parsing and the connection.
func (p *postgres) plan(ctx context.Context) (outcome, error) {
	p.cpu = 0
	runs := make([]timing.Run, len(p.queries))
	for i, q := range p.queries {
		var explained [1]struct {
			Milliseconds float64 `json:"Planning Time"`
		}
		if err := p.conn.QueryRow(ctx, "explain (summary, format json) "+q.SQL, pgx.QueryExecModeExec).Scan(&explained); err != nil {
			return outcome{}, fmt.Errorf("%s: %w", q.Title, err)
		}
		runs[i].Elapsed = time.Duration(explained[0].Milliseconds * float64(time.Millisecond))
	}
	return outcome{runs: runs, cpu: p.cpu}, nil
}
