package postgres

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/layout"
	"github.com/planfront/planfront/core/sitesql"
)

// measurement is the true size of a stage and of its joins.
type measurement struct {
	rows   int64
	counts []api.KnownRows
}

// fill ends a stage's transaction by storing its rows.
func (e *execution) fill(b *script, index int, measured *measurement) error {
	stage, workspace := e.Stages[index], e.id.workspace()
	m, table, stored := e.member(stage.Site), workspace.Table(stage.Name), e.shapes[stage.Name]
	b.read(workspace.Fill(stage.Name, workspace.Reading(index, stage, stage.SQL)), number(&measured.rows))
	b.add(m.private("table " + table)...)
	e.count(b, index, measured, workspace.Count)
	if slices.ContainsFunc(e.Transfers, func(t layout.Transfer) bool { return t.Stage == stage.Name }) {
		stored.describe(b, table)
	}
	b.add("commit")
	if err := b.run(e.ctx, m.runs[stage.Name]); err != nil {
		return err
	}
	stored.rows = measured.rows
	return stored.resolve(e.ctx, m.host)
}

// stream ends the last stage's transaction by sending its rows to the output as they arrive.
func (e *execution) stream(b *script, index int, measured *measurement) error {
	stage := e.Stages[index]
	// A subtransaction that is rolled back takes along whatever read-only allows, such as a session's setting.
	b.add("savepoint stage", "set transaction read only")
	b.read(e.id.workspace().Reading(index, stage, stage.SQL), func(result *pgconn.ResultReader) (err error) {
		measured.rows, err = copyRows(result, e.out)
		return err
	})
	b.read(sitesql.Changed, func(result *pgconn.ResultReader) error {
		if result.NextRow() {
			return fmt.Errorf("site %q: %s%w", stage.Site, result.Values()[0], errChanged)
		}
		return nil
	})
	e.count(b, index, measured, func(query string) string { return query })
	b.add("rollback to stage")
	if !e.Single() {
		b.add("commit")
	}
	return b.run(e.ctx, e.member(stage.Site).runs[stage.Name])
}

// count measures a stage's joins, in its transaction.
func (e *execution) count(b *script, index int, measured *measurement, statement func(query string) string) {
	if !e.Analyze {
		return
	}
	stage := e.Stages[index]
	for _, count := range stage.Counts {
		b.read(statement(e.id.workspace().Reading(index, stage, count.SQL)), func(result *pgconn.ResultReader) error {
			var rows int64
			err := number(&rows)(result)
			measured.counts = append(measured.counts, api.KnownRows{Tables: count.Tables, Rows: float64(rows)})
			return err
		})
	}
}

// number reads a result of one bigint.
func number(into *int64) reader {
	return func(result *pgconn.ResultReader) (err error) {
		if result.NextRow() {
			*into, err = strconv.ParseInt(string(result.Values()[0]), 10, 64)
		}
		return err
	}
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
