package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"
)

// session is a connection that tasks take turns on.
type session struct {
	site Site
	turn sync.Mutex
	conn *pgconn.PgConn
}

func (s *session) open(ctx context.Context) error {
	conn, err := s.site.Connect(ctx)
	if err == nil {
		s.conn = conn.PgConn()
	}
	return err
}

func (s *session) close(ctx context.Context) {
	if s.conn != nil {
		_ = s.conn.Close(ctx) // The server ends the session either way.
	}
}

func batch(statements []string) string { return strings.Join(statements, ";\n") }

// exec runs the statements as one transaction in one round trip, and returns a result for each.
func (s *session) exec(ctx context.Context, statements ...string) ([]*pgconn.Result, error) {
	s.turn.Lock()
	defer s.turn.Unlock()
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
	return fmt.Errorf("site %q: %w", s.site.Name, err)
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
