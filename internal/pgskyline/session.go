package pgskyline

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/planfront/planfront/core/api"
)

type session struct {
	conn *pgx.Conn
	sql  dialect
	// floor is the logarithm of the query's.
	floor float64
	rows  int
}

func (s *session) Rows() int { return s.rows }

// Close hangs up within the transaction. A pooler then drops its own connection, where
// a rollback would hand on the settings' names and any session lock that a view took.
func (s *session) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = s.conn.Close(ctx) // The server ends the session either way.
}

// Exchange sends a message's statements as one batch.
func (s *session) Exchange(ctx context.Context, message api.SkylineMessage) (api.SkylineReply, error) {
	var reply api.SkylineReply
	batch := &pgx.Batch{}
	if len(message.Probes)+len(message.Corners) > 0 {
		batch.Queue(s.sql.receive(), s.feedback(message)...).QueryRow(func(row pgx.Row) error {
			err := row.Scan(&reply.None, nil)
			for i, logarithm := range reply.None {
				reply.None[i] = math.Exp(logarithm)
			}
			return err
		})
	}
	if message.Weights != nil {
		batch.Queue(s.sql.reorder(), arguments(message.Weights)...)
	}
	if message.Count {
		batch.Queue(s.sql.count(), s.floor).QueryRow(func(row pgx.Row) error { return row.Scan(&reply.Contenders, &reply.Candidates) })
	}
	if message.Low && s.rows > 0 {
		batch.Queue(s.sql.low()).QueryRow(func(row pgx.Row) error { return row.Scan(&reply.Low) })
	}
	collect := func(rows pgx.Rows) (err error) {
		reply.Tuples, err = pgx.AppendRows(reply.Tuples, rows, scanTuple)
		return err
	}
	if message.Contenders > 0 {
		batch.Queue(s.sql.sendContenders(), s.floor, message.Contenders).Query(collect)
	}
	if message.Candidates > 0 {
		batch.Queue(s.sql.sendCandidates(), s.floor, message.Candidates).Query(collect)
	}
	if err := s.conn.SendBatch(ctx, batch).Close(); err != nil {
		return api.SkylineReply{}, cmp.Or(ctx.Err(), err)
	}
	return reply, nil
}

// feedback returns the parameters of dialect.receive.
func (s *session) feedback(message api.SkylineMessage) []any {
	columns := make([][]float64, s.sql.dims+1)
	add := func(point []float64, p float64) {
		for i, x := range point {
			columns[i] = append(columns[i], x)
		}
		columns[s.sql.dims] = append(columns[s.sql.dims], max(math.Log(1-p), never))
	}
	for _, probe := range message.Probes {
		add(probe.Point, probe.Probability)
	}
	for _, corner := range message.Corners {
		add(corner, 1)
	}
	return append(arguments(columns), len(message.Probes))
}

func arguments[T float64 | []float64](values []T) []any {
	all := make([]any, len(values))
	for i, value := range values {
		all[i] = value
	}
	return all
}

func scanTuple(row pgx.CollectableRow) (api.SkylineTuple, error) {
	var t api.SkylineTuple
	err := row.Scan(&t.ID, &t.Point, &t.Probability, &t.None)
	t.None = math.Exp(t.None)
	return t, err
}
