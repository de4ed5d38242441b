package postgres

import (
	"context"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/internal/exec"
)

// Batch is statements that go to a site in one round trip, each with what reads its result.
type Batch struct {
	statements []string
	// readers has one for each statement, which may be nil.
	readers []Reader
	// values has those of the statements with parameters, by their indexes.
	values map[int][][]byte
}

// Reader takes a statement's result as it arrives. It leaves the server's errors to its caller.
type Reader func(*pgconn.ResultReader) error

// Add adds statements whose results do not matter.
func (b *Batch) Add(statements ...string) {
	for _, statement := range statements {
		b.Read(statement, nil)
	}
}

// Read adds a statement with its reader.
func (b *Batch) Read(statement string, read Reader) {
	b.statements, b.readers = append(b.statements, statement), append(b.readers, read)
}

// ReadBound is Read for a statement with parameters, whose values are texts or nil, and have no types.
func (b *Batch) ReadBound(statement string, values [][]byte, read Reader) {
	if values != nil {
		if b.values == nil {
			b.values = map[int][][]byte{}
		}
		b.values[len(b.statements)] = values
	}
	b.Read(statement, read)
}

// send uses the simple protocol where it can, as that takes fewer bytes.
func (b *Batch) send(ctx context.Context, conn *pgconn.PgConn) *pgconn.MultiResultReader {
	if b.values == nil {
		return conn.Exec(ctx, joined(b.statements))
	}
	var extended pgconn.Batch
	for i, statement := range b.statements {
		extended.ExecParams(statement, b.values[i], nil, nil, nil)
	}
	return conn.ExecBatch(ctx, &extended)
}

// Count adds statements, and after the last one gives check the number of rows that they wrote.
func (b *Batch) Count(check func(rows int64) error, statements ...string) {
	var written int64
	for i, statement := range statements {
		b.Read(statement, func(result *pgconn.ResultReader) error {
			tag, err := result.Close()
			written += tag.RowsAffected()
			if err == nil && i == len(statements)-1 {
				return check(written)
			}
			return nil
		})
	}
}

// Numbers reads a row of integers.
func Numbers(into ...*int64) Reader {
	return func(result *pgconn.ResultReader) (err error) {
		if !result.NextRow() {
			return nil
		}
		for i, number := range into {
			if *number, err = strconv.ParseInt(string(result.Values()[i]), 10, 64); err != nil {
				return err
			}
		}
		return nil
	}
}

// Rows passes a result on to out, and counts its rows.
func Rows(out exec.Sink, count *int64) Reader {
	return func(result *pgconn.ResultReader) error {
		var columns []exec.Column
		for _, field := range result.FieldDescriptions() {
			columns = append(columns, exec.Column{Name: field.Name, Type: field.DataTypeOID})
		}
		for *count = 0; result.NextRow(); *count++ {
			if *count == 0 {
				if err := out.Columns(columns); err != nil {
					return err
				}
			}
			if err := out.Row(result.Values()); err != nil {
				return err
			}
		}
		if _, failure := result.Close(); failure == nil && *count == 0 {
			return out.Columns(columns)
		}
		return nil
	}
}

// Run stops at the first error, be it the server's or a reader's.
func (s *Session) Run(ctx context.Context, b Batch) error {
	s.turn.Lock()
	defer s.turn.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := b.send(ctx, s.conn)
	for _, read := range b.readers {
		if !results.NextResult() {
			break
		}
		if read != nil {
			if err := read(results.ResultReader()); err != nil {
				cancel()
				_ = results.Close() // The reader's error came first.
				return err
			}
		}
		_, _ = results.ResultReader().Close() // The batch's Close has the error.
	}
	return s.describe(results.Close())
}

// AskBound is Ask for one query with parameters. It cannot be the first question.
func (h *Host) AskBound(ctx context.Context, query string, values [][]byte) (answer string, _ error) {
	var b Batch
	b.Add("savepoint ask")
	b.ReadBound(query, values, func(result *pgconn.ResultReader) error {
		if result.NextRow() {
			answer = string(result.Values()[0])
		}
		return nil
	})
	b.Add("rollback to ask")
	err := h.Leader.Run(ctx, b)
	if err != nil {
		_, _ = h.Leader.Exec(ctx, "rollback to ask") // If the session is lost, its next use says so.
	}
	return answer, err
}
