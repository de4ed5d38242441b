package relay

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/sitesql"
	"github.com/planfront/planfront/internal/exec"
	"github.com/planfront/planfront/internal/postgres"
)

// filler makes a table of a stage's rows as they arrive.
type filler struct {
	*stage
	table
	// packing is nil if they come one by one.
	packing *packing
	neutral []sitesql.Setting
	fields  []field
	// whole is a stage that cannot take the rows in parts, if there is one.
	whole *api.Stage
	// weight is that of the chunks.
	weight int64

	// lists has the rows that are not yet a chunk. They took so many bytes to arrive.
	lists          [][]byte
	pending, bytes int64
}

// fill keeps the stage's rows for later ones.
func (s *stage) fill(ctx context.Context, parts [][]input) error {
	columns := expected(s.task.Columns)
	f := &filler{stage: s}
	if len(parts) == 1 {
		f.packing = s.packing(columns)
	}
	if columns == nil {
		// Nothing is known of them.
		columns = []column{{}}
	}
	f.neutral, _ = s.switches(forWriting, columns)
	if err := f.fetch(ctx, parts); err != nil {
		return err
	}
	// The planner's word on the rows and their types was only a forecast.
	neutral, _ := s.switches(forWriting, f.columns)
	unswitched := slices.ContainsFunc(neutral, func(n sitesql.Setting) bool { return !slices.Contains(f.neutral, n) })
	if unswitched || f.packing != nil && (!f.packing.held || !packable(f.columns)) {
		f = &filler{stage: s, neutral: neutral}
		if err := f.fetch(ctx, parts); err != nil {
			return err
		}
	}
	s.measured.Rows, s.measured.Bytes = f.chunks.rows(), f.chunks.bytes()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.finished[s.task.Name] = &f.table
	return nil
}

func (f *filler) fetch(ctx context.Context, parts [][]input) error {
	for _, reader := range f.Stages {
		if slices.Contains(reader.Inputs, f.task.Name) && !slices.Contains(reader.Divisible, f.task.Name) {
			f.whole = &reader
		}
	}
	for _, c := range f.task.Columns {
		f.fields = append(f.fields, field{name: c.Name})
	}
	for i, inputs := range parts {
		query, bytes := f.query(inputs)
		statements := []postgres.Statement{query}
		if i == 0 && f.task.Columns != nil {
			statements = []postgres.Statement{f.describe(inputs), query}
		}
		if err := f.send(ctx, bytes, statements...); err != nil {
			return err
		}
	}
	if f.task.Columns == nil && slices.ContainsFunc(f.fields, field.mayCollate) {
		if err := f.send(ctx, 0, f.describe(parts[0])); err != nil {
			return err
		}
	}
	if err := f.flush(); err != nil {
		return err
	}
	return f.resolve(ctx)
}

func (f *filler) query(inputs []input) (postgres.Statement, int64) {
	statement, bytes := f.statement(f.task.SQL, inputs)
	statement.SQL, statement.Row = thenSetting(statement.SQL, f.neutral), f.row
	if f.packing != nil {
		statement.SQL, statement.Row = f.packing.query(statement.SQL), f.packed
	}
	if f.task.Columns == nil {
		statement.Columns = func(described []pgproto3.FieldDescription) error {
			f.fields = nil
			for _, d := range described {
				f.fields = append(f.fields, field{name: string(d.Name), oid: d.DataTypeOID, modifier: d.TypeModifier})
			}
			return nil
		}
	}
	return statement, bytes
}

// describe returns a statement that fills in the fields, and reads no row. A row's description lacks the collations, and an array's the modifier.
func (f *filler) describe(inputs []input) postgres.Statement {
	var names, collations []string
	for _, field := range f.fields {
		name := sitesql.Name(field.name)
		names, collations = append(names, name), append(collations, "pg_collation_for("+name+"::text)::regcollation::oid")
	}
	statement := f.standIn(inputs)
	statement.SQL = fmt.Sprintf("select %s, array[%s] from (select) o left join (select * from (\n%s\n) s limit 0) s on false",
		strings.Join(names, ", "), strings.Join(collations, ", "), statement.SQL)
	statement.Columns = func(described []pgproto3.FieldDescription) error {
		for i := range f.fields {
			f.fields[i].oid, f.fields[i].modifier = described[i].DataTypeOID, described[i].TypeModifier
		}
		return nil
	}
	statement.Row = func(values [][]byte) error {
		for i, oid := range strings.Split(strings.Trim(string(values[len(names)]), "{}"), ",") {
			f.fields[i].collation = strings.TrimPrefix(oid, "NULL")
		}
		return nil
	}
	return statement
}

func (f *filler) resolve(ctx context.Context) (err error) {
	f.columns = make([]column, len(f.fields))
	named := make([]postgres.Column, len(f.fields))
	for i, field := range f.fields {
		if f.columns[i], err = field.column(); err != nil {
			return err
		}
		named[i] = f.columns[i].Column
	}
	f.needs, err = f.host(f.task.Site).Resolve(ctx, named)
	for i := range named {
		f.columns[i].Column = named[i]
	}
	return err
}

// chunkBytes is the size at which rows become a chunk.
const chunkBytes = 1 << 20

func (f *filler) row(values [][]byte) error {
	if f.lists == nil {
		f.lists = make([][]byte, len(values))
	}
	for i, value := range values {
		if f.pending > 0 {
			f.lists[i] = append(f.lists[i], ',')
		}
		f.lists[i] = appendElement(f.lists[i], value)
	}
	f.pending++
	f.bytes += exec.RowBytes(values)
	if f.bytes >= min(chunkBytes, f.part/4) {
		return f.flush()
	}
	return nil
}

func (f *filler) flush() error {
	err := f.add(f.pending, f.lists, f.bytes)
	for i := range f.lists {
		f.lists[i] = f.lists[i][:0]
	}
	f.pending, f.bytes = 0, 0
	return err
}

// packed takes the one row of a packing's query.
func (f *filler) packed(values [][]byte) error {
	f.packing.held = true
	rows, err := strconv.ParseInt(string(values[0]), 10, 64)
	if err != nil || rows == 0 {
		return err
	}
	var lists [][]byte
	for _, array := range values[1:] {
		lists = append(lists, array[1:len(array)-1])
	}
	return f.add(rows, lists, exec.RowBytes(values))
}

// add makes a chunk of rows that took so many bytes to arrive.
func (f *filler) add(rows int64, lists [][]byte, bytes int64) (err error) {
	if rows == 0 {
		return nil
	}
	if err := f.Meter.Add(f.task.Site, bytes); err != nil {
		return err
	}
	c := chunk{rows, make([]*io.SectionReader, len(lists))}
	for i, list := range lists {
		if c.lists[i], err = f.store.keep(list); err != nil {
			return err
		}
	}
	f.chunks, f.weight = append(f.chunks, c), f.weight+chunks{c}.weight()
	if f.whole != nil && f.weight > f.message {
		return f.tooLarge("its rows are", *f.whole)
	}
	return nil
}
