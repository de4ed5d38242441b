package harness

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/internal/pgtest"
)

// Postgres is a session with a throwaway server.
type Postgres struct {
	*pgx.Conn
	ctx context.Context
	// Usage holds the CPU times that the server has reported, as log_planner_stats and log_statement_stats make it do.
	Usage []time.Duration
}

// WithPostgres starts a server, and stops it once use has ended.
func WithPostgres(ctx context.Context, use func(*Postgres)) {
	server := Must(pgtest.Start())
	defer server.Stop()
	p, config := &Postgres{ctx: ctx}, Must(pgx.ParseConfig(server.URL("postgres")+"&client_min_messages=log"))
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) {
		var user, system float64
		if _, err := fmt.Sscanf(notice.Detail, "! system usage stats:\n! %f s user, %f s system", &user, &system); err == nil {
			p.Usage = append(p.Usage, time.Duration((user+system)*float64(time.Second)))
		}
	}
	p.Conn = Must(pgx.ConnectConfig(ctx, config))
	use(p)
}

// Version returns the server's, such as "15.18 (Debian 15.18-0+deb12u1)".
func (p *Postgres) Version() string { return p.PgConn().ParameterStatus("server_version") }

// Run runs a script, and returns the rows of its statements as text.
func (p *Postgres) Run(script string) []*pgconn.Result {
	results, err := p.PgConn().Exec(p.ctx, script).ReadAll()
	Require(err == nil, "%v, in:\n%s", err, script)
	return results
}

// Value returns the one value of a query.
func Value[T any](p *Postgres, query string, args ...any) (value T) {
	err := p.QueryRow(p.ctx, query, args...).Scan(&value)
	Require(err == nil, "%v, in:\n%s", err, query)
	return value
}
