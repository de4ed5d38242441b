package postgres

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/internal/fdw"
)

// shape is what another site must know of a filled stage to pull it.
type shape struct {
	// names are the columns' names, quoted, and definitions add their exact types and collations.
	names, definitions []string
	// scalar is set when every column has a built-in type that is not an array.
	scalar      bool
	rows, bytes int64
	pages       int64
}

// describeTable returns the queries whose results readShape takes. A domain
// travels as its base type, which the other site is sure to have.
func describeTable(table string) []string {
	return []string{
		"select attname n, format_type(coalesce(nullif(typbasetype, 0), t.oid), greatest(typtypmod, atttypmod)) || " +
			"case when attcollation in (0, 100) then '' else ' collate ' || attcollation::regcollation end t, " +
			"t.oid < 10000 and typcategory <> 'A' and typarray <> 0 s from pg_attribute join pg_type t on t.oid = atttypid " +
			"where attrelid = '" + table + "'::regclass and attnum > 0 order by attnum",
		fmt.Sprintf("select pg_table_size('%s') b, pg_relation_size('%[1]s') / current_setting('block_size')::int p", table),
	}
}

func readShape(rows int64, columns, size *pgconn.Result) shape {
	s := shape{rows: rows, scalar: len(columns.Rows) > 0}
	for _, column := range columns.Rows {
		name := fdw.Name(string(column[0]))
		s.names, s.definitions = append(s.names, name), append(s.definitions, name+" "+string(column[1]))
		s.scalar = s.scalar && string(column[2]) == "t"
	}
	// Both are bigint.
	s.bytes, _ = strconv.ParseInt(string(size.Rows[0][0]), 10, 64)
	s.pages, _ = strconv.ParseInt(string(size.Rows[0][1]), 10, 64)
	return s
}

const (
	// Packing pays for many narrow rows. It also holds a whole chunk in memory, which wide rows could outgrow.
	fewestPackedRows = 50
	widestPackedRow  = 256
	// fixedBytes is what a table takes for its maps and its last page, whatever it holds.
	fixedBytes = 64 << 10
	chunkPages = 4096
)

func (s shape) packs() bool {
	return s.scalar && s.rows >= fewestPackedRows && s.bytes <= fixedBytes+s.rows*widestPackedRow
}

// pull returns the statements that copy a stage from another site and analyze it.
func (r *run) pull(t fdw.Transfer, s shape) []string {
	workspace := r.id.workspace()
	table, foreign := workspace.Table(t.Stage), workspace.Table(fdw.Foreign(t.Stage))
	statements := []string{
		fmt.Sprintf("create unlogged table %s (%s)", table, strings.Join(s.definitions, ", ")),
	}
	if s.rows > 0 {
		statements = append(statements, fmt.Sprintf("create foreign table %s (%s) server %s options (table_name '%s')",
			foreign, strings.Join(s.definitions, ", "), workspace.Server(r.Number(t.From)), strings.ToLower(t.Stage)))
		for _, query := range s.reads(foreign) {
			statements = append(statements, "insert into "+table+" "+query)
		}
	}
	return append(statements, workspace.Analyze(t.Stage))
}

// reads returns queries that together yield the foreign table's rows.
//
// A row costs 7 bytes on the wire and each value 4 more, but an array's element
// costs 1. postgres_fdw runs array_agg at the other site, so a packed read gets
// a chunk of pages as one array per column, in a single fetch.
func (s shape) reads(foreign string) []string {
	if !s.packs() {
		return []string{"table " + foreign}
	}
	var packed, unpacked []string
	for _, name := range s.names {
		packed, unpacked = append(packed, fmt.Sprintf("array_agg(%s) %[1]s", name)), append(unpacked, "unnest("+name+")")
	}
	var queries []string
	for page := int64(0); page < s.pages; page += chunkPages {
		chunk := ""
		if s.pages > chunkPages {
			chunk = fmt.Sprintf(" where ctid >= '(%d,0)' and ctid < '(%d,0)'", page, page+chunkPages)
		}
		queries = append(queries, fmt.Sprintf("select %s from (select %s from %s%s) packed",
			strings.Join(unpacked, ", "), strings.Join(packed, ", "), foreign, chunk))
	}
	return queries
}
