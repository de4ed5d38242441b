package postgres

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/core/sitesql"
)

// session is a connection that tasks take turns on.
type session struct {
	site Site
	// alive ends when the site is given up on, which hangs up at once.
	alive context.Context
	turn  sync.Mutex
	conn  *pgconn.PgConn
	// reading is set while the session waits for the server.
	reading atomic.Pointer[wait]
	pid     atomic.Uint32
}

// wait is one read from the network.
type wait struct{ since time.Time }

// socket tells its session when it waits.
type socket struct {
	net.Conn
	session *session
}

func (s socket) Read(buffer []byte) (int, error) {
	s.session.reading.Store(&wait{time.Now()})
	defer s.session.reading.Store(nil)
	return s.Conn.Read(buffer)
}

func (s *session) open(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.alive, cancel)()
	conn, err := s.site.connect(ctx, func(config *pgx.ConnConfig) {
		config.DialFunc = s.watched(config.DialFunc)
		// PgBouncer would pass a name from the login on to its next client.
		delete(config.RuntimeParams, applicationName)
	})
	if err != nil {
		return s.lostOr(err)
	}
	s.conn = conn.PgConn()
	s.pid.Store(s.conn.PID())
	return nil
}

const applicationName = "application_name"

// name is the setting that shows in pg_stat_activity whose session it is.
func (s *session) name() sitesql.Setting {
	return sitesql.Setting{Name: applicationName, Value: s.site.config.RuntimeParams[applicationName]}
}

func (s *session) watched(dial pgconn.DialFunc) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		raw, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(s.alive, func() { _ = raw.Close() }) // It may be closed already.
		return socket{raw, s}, nil
	}
}

func (s *session) close() {
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.conn != nil {
		_ = s.conn.Close(s.alive) // The server ends the session either way.
	}
}

func batch(statements []string) string { return strings.Join(statements, ";\n") }

// exec runs the statements in one round trip, and returns a result for each.
// Unless they begin a transaction of their own, they are one.
func (s *session) exec(ctx context.Context, statements ...string) ([]*pgconn.Result, error) {
	s.turn.Lock()
	defer s.turn.Unlock()
	return s.execInTurn(ctx, statements...)
}

func (s *session) execInTurn(ctx context.Context, statements ...string) ([]*pgconn.Result, error) {
	results, err := s.conn.Exec(ctx, batch(statements)).ReadAll()
	return results, s.describe(err)
}

// describe names the site, and adds the detail in which postgres_fdw gives its cause.
func (s *session) describe(err error) error {
	if err == nil {
		return nil
	}
	if fault, ok := errors.AsType[*pgconn.PgError](err); ok && fault.Detail != "" {
		return fmt.Errorf("site %q: %w: %s", s.site.Name, err, strings.Join(strings.Fields(fault.Detail), " "))
	}
	return s.lostOr(fmt.Errorf("site %q: %w", s.site.Name, err))
}

// lostOr prefers the reason why the site was given up on to what hanging up caused.
func (s *session) lostOr(err error) error {
	if down, ok := errors.AsType[*DownError](context.Cause(s.alive)); ok {
		return down
	}
	return err
}

func firstColumn(result *pgconn.Result) []string {
	var values []string
	for _, row := range result.Rows {
		values = append(values, string(row[0]))
	}
	return values
}

// each runs work on all items at once, and waits for all of them.
func each[T any](items []T, work func(T) error) error {
	errs := make([]error, len(items))
	var group sync.WaitGroup
	for i, item := range items {
		group.Go(func() { errs[i] = work(item) })
	}
	group.Wait()
	return errors.Join(errs...)
}
