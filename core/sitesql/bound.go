package sitesql

import (
	"fmt"
	"strings"
)

// Bound is a workspace's functions for one query that has parameters. They take the values as texts, which
// their caller binds, and execute the query USING them. PL/pgSQL infers no types, so PREPARE is asked for those.
type Bound struct {
	Workspace Workspace
	// Suffix tells the functions from those of other queries.
	Suffix string
	Query  string
	// Parameters counts the query's.
	Parameters int
}

// typedValues stands in a function's body for the values, each with a cast.
const typedValues = "{values}"

// Create makes the functions. It neither plans nor runs the query.
func (b Bound) Create() []string {
	const types = `select string_agg(format('$3[%s]::%s', n, format_type(t, -1)), ', ' order by n) ` +
		`from pg_prepared_statements, unnest(parameter_types) with ordinality p (t, n) where name = 'planfront'`
	block := []string{"declare typed text = (" + types + "); begin"}
	for _, f := range b.Workspace.functions(b.Suffix) {
		block = append(block, fmt.Sprintf("execute %s || quote_literal(replace(%s, '%s', typed));", Literal(f.head), Literal(f.body), typedValues))
	}
	return []string{"prepare planfront as " + b.Query, "do " + Literal(strings.Join(block, " ")+" end"), "deallocate planfront"}
}

// Fill is Workspace.Fill.
func (b Bound) Fill(stage string) string {
	return fmt.Sprintf("select n from %s.fill%s('%s', %s, %s)", b.Workspace, b.Suffix, b.Workspace.Table(stage), Literal(b.Query), b.values())
}

// Count is Workspace.Count.
func (b Bound) Count() string {
	return fmt.Sprintf("select %s.read%s(null::bigint, %s, %s)", b.Workspace, b.Suffix, Literal(b.Query), b.values())
}

func (b Bound) values() string {
	values := make([]string, b.Parameters)
	for i := range values {
		values[i] = fmt.Sprint("$", i+1)
	}
	return "array[" + strings.Join(values, ", ") + "]::text[]"
}
