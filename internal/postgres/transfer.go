package postgres

import (
	"fmt"
	"strings"

	"github.com/planfront/planfront/core/layout"
	"github.com/planfront/planfront/core/sitesql"
)

const (
	// Packing pays for many narrow rows. It also holds a whole chunk in memory, which wide rows could outgrow.
	fewestPackedRows = 50
	widestPackedRow  = 256
	// fixedBytes is what a table takes for its maps and its last page, whatever it holds.
	fixedBytes = 64 << 10
	chunkPages = 4096
)

func (s *shape) packs() bool {
	for _, c := range s.columns {
		if !c.scalar {
			return false
		}
	}
	return len(s.columns) > 0 && s.rows >= fewestPackedRows && s.bytes <= fixedBytes+s.rows*widestPackedRow
}

// pull adds the statements that copy a stage from another site to a new table.
func (e *execution) pull(b *script, t layout.Transfer, table string) error {
	s, reader := e.shapes[t.Stage], e.member(t.To)
	if err := s.checkTypes(e.ctx, e.member(t.From).host, reader.host); err != nil {
		return err
	}
	definitions := make([]string, len(s.columns))
	for i, c := range s.columns {
		definitions[i] = c.definition()
	}
	b.add(fmt.Sprintf("create unlogged table %s (%s)", table, strings.Join(definitions, ", ")))
	b.add(reader.private("table " + table)...)
	if s.rows == 0 {
		return nil
	}
	foreign := e.id.workspace().Table(sitesql.Foreign(t.Stage))
	b.add(fmt.Sprintf("create foreign table %s (%s) server %s options (table_name '%s', fetch_size '10000')",
		foreign, strings.Join(definitions, ", "), e.server(t.From), strings.ToLower(t.Stage)))
	b.add(reader.private("table " + foreign)...)
	var inserts []string
	for _, query := range s.reads(foreign) {
		inserts = append(inserts, "insert into "+table+" "+query)
	}
	b.expect(t.Stage, s.rows, inserts...)
	return nil
}

// reads returns queries that together yield the foreign table's rows.
//
// A row costs 7 bytes on the wire and each value 4 more, but an array's element
// costs 1. postgres_fdw runs array_agg at the other site, so a packed read gets
// a chunk of pages as one array per column, in a single fetch.
func (s *shape) reads(foreign string) []string {
	if !s.packs() {
		return []string{"table " + foreign}
	}
	var packed, unpacked []string
	for _, c := range s.columns {
		name := sitesql.Name(c.name)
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
