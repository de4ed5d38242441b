package fdw

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/core/sitesql"
	"github.com/planfront/planfront/internal/exec"
	"github.com/planfront/planfront/internal/postgres"
)

// stage is a task's transaction, which goes to its site in one round trip.
type stage struct {
	*execution
	task     exec.Task
	at       *member
	batch    postgres.Batch
	measured exec.Measured
	// bounds counts the calls of bound.
	bounds int
}

func (e *execution) Stage(ctx context.Context, task exec.Task) (exec.Measured, error) {
	s := &stage{execution: e, task: task, at: e.member(task.Site)}
	defer s.at.pending.Add(-1)
	var err error
	if pull, own := e.ownPull(task.Stage); own {
		err = e.member(pull.From).WhileAlive(ctx, s.run)
	} else {
		err = s.run(ctx)
	}
	return s.measured, adviseStage(err)
}

func (s *stage) run(ctx context.Context) error {
	settings := s.task.Settings
	if !s.Single() {
		settings = s.at.undoNeutral(settings)
		if err := s.gather(ctx); err != nil {
			return err
		}
	}
	s.batch.Add(sitesql.Set(settings, true))
	if s.task.Out == nil {
		return s.fill(ctx)
	}
	s.releaseOthers()
	return s.stream(ctx)
}

// gather begins the transaction, with a copy of each input.
func (s *stage) gather(ctx context.Context) error {
	own, _ := s.ownPull(s.task.Stage)
	for _, input := range s.task.Reads {
		if input.Transfer != own {
			s.batch.Add(s.workspace.Hold(input.Stage)...)
		}
	}
	s.batch.Add(sitesql.Join(sitesql.Literal(s.at.Snapshot))...)
	for i, input := range s.task.Reads {
		table := s.workspace.Copy(s.task.Index, i)
		if input.Transfer != own {
			s.batch.Count(input.Check, s.workspace.Carry(input.Stage, table)...)
			s.batch.Add(s.at.private("table " + table)...)
		} else if err := s.pull(ctx, &s.batch, input, table); err != nil {
			return err
		}
		s.batch.Add(sitesql.Analyze(table))
	}
	return nil
}

// reading returns SQL of the stage, over the copies of its inputs, and the values of its parameters.
func (s *stage) reading(sql string) (query string, values [][]byte) {
	return s.Parameters.Bind(s.workspace.Reading(s.task.Index, s.task.Stage, sql))
}

// bound makes the functions that run a query with parameters.
func (s *stage) bound(query string, values [][]byte) sitesql.Bound {
	s.bounds++
	b := sitesql.Bound{Workspace: s.workspace, Suffix: fmt.Sprintf("_%d_%d", s.task.Index, s.bounds), Query: query, Parameters: len(values)}
	s.batch.Add(b.Create()...)
	return b
}

// fill ends the transaction by storing its rows.
func (s *stage) fill(ctx context.Context) error {
	name := s.task.Name
	table, stored := s.workspace.Table(name), s.shapes[name]
	query, values := s.reading(s.task.SQL)
	fill := s.workspace.Fill(name, query)
	if values != nil {
		fill = s.bound(query, values).Fill(name)
	}
	s.batch.ReadBound(fill, values, postgres.Numbers(&s.measured.Rows))
	s.batch.Add(s.at.private("table " + table)...)
	if s.task.Analyze {
		s.batch.Read(`select coalesce(sum(octet_length("@"::text) - 1), 0) from `+table+` "@"`, postgres.Numbers(&s.measured.Bytes))
	}
	s.count()
	if s.Sends(name) {
		stored.describe(&s.batch, table)
	}
	s.batch.Add("commit")
	err := s.at.runs[name].Run(ctx, s.batch)
	if err == nil {
		stored.needs, err = s.at.Resolve(ctx, stored.columns)
	}
	return err
}

// stream ends the last stage's transaction by sending its rows out as they arrive.
func (s *stage) stream(ctx context.Context) error {
	// A subtransaction that is rolled back takes along whatever read-only allows, such as a session's setting.
	s.batch.Add("savepoint stage", "set transaction read only")
	query, values := s.reading(s.task.SQL)
	s.batch.ReadBound(query, values, postgres.Rows(s.task.Out, &s.measured.Rows))
	s.batch.Read(sitesql.Changed, func(result *pgconn.ResultReader) error {
		if result.NextRow() {
			return fmt.Errorf("site %q: %s%w", s.task.Site, result.Values()[0], exec.ErrChanged)
		}
		return nil
	})
	s.count()
	s.batch.Add("rollback to stage")
	if !s.Single() {
		s.batch.Add("commit")
	}
	return s.at.runs[s.task.Name].Run(ctx, s.batch)
}

// count measures the stage's joins. Only the last stage's transaction is read-only by itself.
func (s *stage) count() {
	s.measured.Counts = make([]int64, len(s.task.Counts))
	for i, count := range s.task.Counts {
		query, values := s.reading(count.SQL)
		if s.task.Out == nil && values != nil {
			query = s.bound(query, values).Count()
		} else if s.task.Out == nil {
			query = s.workspace.Count(query)
		}
		s.batch.ReadBound(query, values, postgres.Numbers(&s.measured.Counts[i]))
	}
}

// releaseOthers ends the snapshots that no stage will join any more, however slowly the result is read.
func (s *stage) releaseOthers() {
	for _, m := range s.members {
		if m.pending.Load() == 0 {
			go m.Release()
		}
	}
}
