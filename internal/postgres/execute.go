package postgres

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/fdw"
)

// execution is the stages and transfers of a run, each starting as soon as what it reads is there.
type execution struct {
	*run
	ctx context.Context
	out Output
	// present is closed when a stage's table is at a site.
	present map[location]chan struct{}
	// shapes are written before their stages become present.
	shapes map[string]*shape
}

type location struct {
	stage, site string
}

func (r *run) execute(ctx context.Context, out Output) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	e := &execution{run: r, ctx: ctx, out: out, present: map[location]chan struct{}{}, shapes: map[string]*shape{}}
	tasks := map[location]func() error{}
	for _, t := range r.Transfers {
		tasks[location{t.Stage, t.To}] = func() error { return e.transfer(t) }
	}
	for _, stage := range r.Stages {
		tasks[location{stage.Name, stage.Site}], e.shapes[stage.Name] = func() error { return e.stage(stage) }, new(shape)
		if t, ok := e.ownPull(stage); ok {
			delete(tasks, location{t.Stage, t.To})
		}
	}
	for made := range tasks {
		e.present[made] = make(chan struct{})
	}
	var group sync.WaitGroup
	for made, task := range tasks {
		group.Go(func() {
			if err := task(); err != nil {
				fail(fmt.Errorf("stage %s: %w", made.stage, err))
				return
			}
			close(e.present[made])
		})
	}
	group.Wait()
	return context.Cause(ctx)
}

// ownPull returns a stage's only transfer if no other stage needs it. The two then share a round trip.
func (e *execution) ownPull(stage api.Stage) (fdw.Transfer, bool) {
	if pulls := e.Pulls(stage); len(pulls) == 1 && e.Readers(pulls[0].Stage, stage.Site) == 1 {
		return pulls[0], true
	}
	return fdw.Transfer{}, false
}

func (e *execution) await(stage, site string) error {
	select {
	case <-e.present[location{stage, site}]:
		return nil
	case <-e.ctx.Done():
		return e.ctx.Err()
	}
}

func (e *execution) transfer(t fdw.Transfer) error {
	if err := e.await(t.Stage, t.From); err != nil {
		return err
	}
	_, err := e.host(t.To).links[e.Number(t.From)].exec(e.ctx, e.pull(t, *e.shapes[t.Stage])...)
	return err
}

// gather waits for a stage's inputs, and returns the statements of its own pull.
func (e *execution) gather(stage api.Stage) (statements []string, err error) {
	own, pulls := e.ownPull(stage)
	for _, input := range stage.Inputs {
		site := stage.Site
		if pulls && input == own.Stage {
			site = own.From
		}
		if err := e.await(input, site); err != nil {
			return nil, err
		}
	}
	if pulls {
		statements = e.pull(own, *e.shapes[own.Stage])
	}
	return statements, nil
}

func (e *execution) stage(stage api.Stage) error {
	before, err := e.gather(stage)
	if err != nil {
		return err
	}
	perform := e.fill
	if stage.Name == e.Stages[len(e.Stages)-1].Name {
		perform = e.stream
	}
	rows, err := perform(e.host(stage.Site).runs[stage.Name], before, stage)
	if err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.report.Rows[stage.Name] = rows
	if e.Done != nil {
		e.Done(stage, rows)
	}
	return nil
}

func (e *execution) fill(s *session, before []string, stage api.Stage) (rows int64, err error) {
	workspace := e.id.workspace()
	statements := append(slices.Clip(before), workspace.Fill(stage))
	if e.Readers(stage.Name, stage.Site) > 0 {
		statements = append(statements, workspace.Analyze(stage.Name))
	}
	travels := slices.ContainsFunc(e.Transfers, func(t fdw.Transfer) bool { return t.Stage == stage.Name })
	if travels {
		statements = append(statements, describeTable(workspace.Table(stage.Name))...)
	}
	results, err := s.exec(e.ctx, statements...)
	if err != nil {
		return 0, err
	}
	rows = results[len(before)].CommandTag.RowsAffected()
	if travels {
		*e.shapes[stage.Name] = readShape(rows, results[len(results)-2], results[len(results)-1])
	}
	return rows, nil
}

const readOnly = "set transaction read only"

// stream sends the last stage's rows to the output as they arrive.
func (e *execution) stream(s *session, before []string, stage api.Stage) (rows int64, err error) {
	s.turn.Lock()
	defer s.turn.Unlock()
	ctx, cancel := context.WithCancel(e.ctx)
	defer cancel()
	results := s.conn.Exec(ctx, batch(append(before, readOnly, stage.SQL)))
	var outputErr error
	for skip := len(before) + 1; results.NextResult(); skip-- {
		if skip > 0 {
			_, _ = results.ResultReader().Close() // The batch's Close has the error.
		} else if rows, outputErr = copyRows(results.ResultReader(), e.out); outputErr != nil {
			cancel()
		}
	}
	if err := results.Close(); outputErr == nil {
		return rows, s.describe(err)
	}
	return rows, outputErr
}

// copyRows returns only the output's errors.
func copyRows(result *pgconn.ResultReader, out Output) (rows int64, err error) {
	var columns []Column
	for _, field := range result.FieldDescriptions() {
		columns = append(columns, Column{field.Name, field.DataTypeOID})
	}
	for ; result.NextRow(); rows++ {
		if rows == 0 {
			if err := out.Columns(columns); err != nil {
				return rows, err
			}
		}
		if err := out.Row(result.Values()); err != nil {
			return rows, err
		}
	}
	if _, failure := result.Close(); failure == nil && rows == 0 {
		return 0, out.Columns(columns)
	}
	return rows, nil
}

// count measures the stages' joins, while their inputs are still there.
func (r *run) count(ctx context.Context) error {
	return each(r.Stages, func(stage api.Stage) error {
		for _, count := range stage.Counts {
			results, err := r.host(stage.Site).runs[stage.Name].exec(ctx, readOnly, count.SQL)
			if err != nil {
				return fmt.Errorf("counting in stage %s: %w", stage.Name, err)
			}
			rows, err := strconv.ParseFloat(firstColumn(results[1])[0], 64)
			if err != nil {
				return err
			}
			r.mu.Lock()
			r.report.Counts[stage.Name] = append(r.report.Counts[stage.Name], api.KnownRows{Tables: count.Tables, Rows: rows})
			r.mu.Unlock()
		}
		return nil
	})
}
