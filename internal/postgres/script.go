package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
)

// script is statements that go to a site in one round trip, each with what reads its result.
type script struct {
	steps []step
}

type step struct {
	statement string
	// read may be nil.
	read reader
}

// reader takes a statement's result as it arrives. It leaves the server's errors to its caller.
type reader func(*pgconn.ResultReader) error

func (b *script) add(statements ...string) {
	for _, statement := range statements {
		b.read(statement, nil)
	}
}

func (b *script) read(statement string, read reader) {
	b.steps = append(b.steps, step{statement, read})
}

// expect adds statements that copy a stage's table, and fails unless they write all its rows.
// An unlogged table is silently empty after a crash.
func (b *script) expect(stage string, rows int64, statements ...string) {
	var written int64
	for i, statement := range statements {
		b.read(statement, func(result *pgconn.ResultReader) error {
			tag, err := result.Close()
			if written += tag.RowsAffected(); err == nil && i == len(statements)-1 && written != rows {
				return fmt.Errorf("stage %s had %d rows, but %d have arrived; its site may have crashed", stage, rows, written)
			}
			return nil
		})
	}
}

// run stops at the first error, be it the server's or a reader's.
func (b *script) run(ctx context.Context, s *session) error {
	statements := make([]string, len(b.steps))
	for i, step := range b.steps {
		statements[i] = step.statement
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := s.conn.Exec(ctx, batch(statements))
	for _, step := range b.steps {
		if !results.NextResult() {
			break
		}
		if step.read != nil {
			if err := step.read(results.ResultReader()); err != nil {
				cancel()
				_ = results.Close() // The reader's error came first.
				return err
			}
		}
		_, _ = results.ResultReader().Close() // The batch's Close has the error.
	}
	return s.describe(results.Close())
}
