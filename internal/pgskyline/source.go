// Package pgskyline makes a table on a PostgreSQL server a site of a skyline.
//
// All pruning and every dominance product run in SQL, in one read-only
// transaction, and only what the protocol asks for leaves the server. Such a
// transaction cannot make a temporary table, so the site's contenders wait
// between rounds in settings of the transaction, one array for each column.
package pgskyline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/exec"
	"github.com/planfront/planfront/internal/postgres"
)

// Source is a table or a view on a server.
type Source struct {
	Site postgres.Site
	// Table is written as in SQL: perhaps with its schema, and in quotes where its case matters.
	Table string
}

// Open connects, checks the table's values and finds its contenders.
func (s Source) Open(ctx context.Context, query api.SkylineQuery) (api.SkylineSession, error) {
	conn, err := s.Site.Connect(ctx)
	if down, ok := errors.AsType[*exec.DownError](err); ok {
		return nil, &api.Error{Code: api.Unreachable, Message: "cannot connect: " + down.Cause}
	}
	if err != nil {
		return nil, err
	}
	opened := &session{conn: conn, sql: dialect{dims: len(query.Minimize) + len(query.Maximize)}, floor: math.Log(query.Floor)}
	if err := opened.start(ctx, s.Table, query); err != nil {
		opened.Close()
		return nil, cmp.Or(ctx.Err(), err)
	}
	return opened, nil
}

func (s *session) start(ctx context.Context, name string, query api.SkylineQuery) error {
	resolved, err := begin(ctx, s.conn, name)
	if err != nil {
		return err
	}
	t, err := describe(ctx, s.conn, resolved, query)
	if err != nil {
		return err
	}
	if s.rows, err = t.check(ctx, s.conn); err != nil {
		return err
	}
	_, err = s.conn.Exec(ctx, s.sql.findContenders(t.points(len(query.Minimize))), s.floor)
	return err
}

// table is a query's view of a table. Its names are quoted.
type table struct {
	name   string
	id     column
	values []column
	// probability is nil if all rows are certain.
	probability *column
}

type column struct {
	name, quoted string
	// exact is the column as a number that SQL can compare with any other. It is empty for other types.
	exact string
}

func describe(ctx context.Context, conn *pgx.Conn, name string, query api.SkylineQuery) (*table, error) {
	t := &table{name: name}
	statement, err := conn.PgConn().Prepare(ctx, "", "select * from "+t.name, nil)
	if err != nil {
		return nil, err
	}
	if t.id, err = find(statement.Fields, cmp.Or(query.ID, "id")); err != nil {
		if query.ID == "" {
			err = &api.Error{Code: api.UnknownColumn, Message: fmt.Sprintf(`table %s has no column "id"; name the column that labels its rows`, t.name)}
		}
		return nil, err
	}
	for _, name := range slices.Concat(query.Minimize, query.Maximize) {
		value, err := findNumeric(statement.Fields, name)
		if err != nil {
			return nil, err
		}
		t.values = append(t.values, value)
	}
	if query.Probability != "" {
		t.probability = &column{}
		*t.probability, err = findNumeric(statement.Fields, query.Probability)
	}
	return t, err
}

// find takes a name in any case, as in a CSV file, unless that leaves a choice.
func find(fields []pgconn.FieldDescription, name string) (column, error) {
	var names []string
	var matches []pgconn.FieldDescription
	for _, field := range fields {
		if field.Name == name {
			return newColumn(field), nil
		}
		names = append(names, fmt.Sprintf("%q", field.Name))
		if strings.EqualFold(field.Name, strings.TrimSpace(name)) {
			matches = append(matches, field)
		}
	}
	switch len(matches) {
	case 0:
		return column{}, &api.Error{Code: api.UnknownColumn, Message: fmt.Sprintf("unknown column %q; the table has %s", name, strings.Join(names, ", "))}
	case 1:
		return newColumn(matches[0]), nil
	}
	return column{}, &api.Error{Code: api.AmbiguousColumn, Message: fmt.Sprintf("column %q could be %q or %q", name, matches[0].Name, matches[1].Name)}
}

func findNumeric(fields []pgconn.FieldDescription, name string) (column, error) {
	c, err := find(fields, name)
	if err == nil && c.exact == "" {
		err = &api.Error{Code: api.InvalidValue, Message: fmt.Sprintf("column %q is not of a numeric type; convert it in a view", c.name)}
	}
	return c, err
}

func newColumn(field pgconn.FieldDescription) column {
	const moneyOID = 790
	c := column{name: field.Name, quoted: "t." + pgx.Identifier{field.Name}.Sanitize()}
	switch field.DataTypeOID {
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.Float8OID, pgtype.NumericOID:
		c.exact = c.quoted
	case pgtype.Float4OID:
		// A real 0.3 must stay 0.3, as in an export, and not become 0.30000001.
		c.exact = c.quoted + "::text::float8"
	case moneyOID:
		c.exact = c.quoted + "::numeric"
	}
	return c
}

// rule is what every value of a column must satisfy.
type rule struct {
	column
	condition, fault string
}

func (t *table) rules() []rule {
	rules := []rule{{t.id, t.id.quoted + "::text <> ''", "is empty"}}
	for _, c := range t.values {
		// NaN is greater than any number here, so it fails too.
		rules = append(rules, rule{c, fmt.Sprintf("%s between -%[2]g and %[2]g", c.exact, api.LargestSkylineValue), "is not a number from -1e100 to 1e100"})
	}
	if c := t.probability; c != nil {
		rules = append(rules, rule{*c, c.exact + " between 0 and 1", "is not a probability from 0 to 1"})
	}
	return rules
}

// check counts the rows, and names one that breaks a rule.
func (t *table) check(ctx context.Context, conn *pgx.Conn) (rows int, err error) {
	rules, tests := t.rules(), []string{}
	for i, r := range rules {
		tests = append(tests, fmt.Sprintf("when (%s) is not true then %d", r.condition, i))
	}
	var broken *int
	err = conn.QueryRow(ctx, fmt.Sprintf("select count(*), min(case %s end) from %s t", strings.Join(tests, " "), t.name)).Scan(&rows, &broken)
	if err != nil || broken == nil {
		return rows, err
	}
	var id, value *string
	r := rules[*broken]
	culprit := fmt.Sprintf("select %s::text, left(%s::text, 40) from %s t where (%s) is not true order by 1 limit 1", t.id.quoted, r.quoted, t.name, r.condition)
	if err := conn.QueryRow(ctx, culprit).Scan(&id, &value); err != nil {
		return 0, err
	}
	row, fault := "a row", fmt.Sprintf("column %q is NULL", r.name)
	if *broken > 0 {
		row = fmt.Sprintf("the row with %s %q", t.id.name, *id)
	}
	if value != nil {
		fault = fmt.Sprintf("%q in column %q %s", *value, r.name, r.fault)
	}
	return 0, &api.Error{Code: api.InvalidValue, Message: "in " + row + ", " + fault}
}

// points selects the table as id, x1, x2, ... and p, with maximized columns negated.
func (t *table) points(minimized int) string {
	list := []string{t.id.quoted + "::text as id"}
	for i, c := range t.values {
		sign := ""
		if i >= minimized {
			sign = "-"
		}
		list = append(list, fmt.Sprintf("%s(%s::float8) as x%d", sign, c.exact, i+1))
	}
	p := "1"
	if t.probability != nil {
		p = t.probability.exact
	}
	return fmt.Sprintf("select %s, %s::float8 as p from %s t", strings.Join(list, ", "), p, t.name)
}
