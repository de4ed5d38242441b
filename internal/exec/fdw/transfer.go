package fdw

import (
	"context"
	"fmt"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/layout"
	"github.com/planfront/planfront/core/sitesql"
	"github.com/planfront/planfront/internal/exec"
	"github.com/planfront/planfront/internal/postgres"
)

const (
	// Packing pays for many narrow rows. It also holds a whole chunk in memory, which wide rows could outgrow.
	fewestPackedRows = 50
	widestPackedRow  = 256
	// fixedBytes is what a table takes for its maps and its last page, whatever it holds.
	fixedBytes = 64 << 10
	chunkPages = 4096
)

// Transfer pulls a stage into a table of the same name, unless its only reader will do that.
func (e *execution) Transfer(ctx context.Context, input *exec.Input) error {
	for _, reader := range e.Stages {
		if pull, own := e.ownPull(reader); own && pull == input.Transfer {
			return nil
		}
	}
	return adviseStage(e.member(input.From).WhileAlive(ctx, func(ctx context.Context) error {
		var b postgres.Batch
		if err := e.pull(ctx, &b, input, e.workspace.Table(input.Stage)); err != nil {
			return err
		}
		return e.member(input.To).links[e.Number(input.From)].Run(ctx, b)
	}))
}

// ownPull returns a stage's only transfer if no other stage needs it. The two then share a round trip.
func (e *execution) ownPull(stage api.Stage) (layout.Transfer, bool) {
	if pulls := e.Pulls(stage); len(pulls) == 1 && e.Readers(pulls[0].Stage, stage.Site) == 1 {
		return pulls[0], true
	}
	return layout.Transfer{}, false
}

func (s *shape) packs(rows int64) bool {
	for _, c := range s.columns {
		if !c.Scalar {
			return false
		}
	}
	return len(s.columns) > 0 && rows >= fewestPackedRows && s.bytes <= fixedBytes+rows*widestPackedRow
}

// pull adds the statements that copy a stage from another site to a new table.
func (e *execution) pull(ctx context.Context, b *postgres.Batch, input *exec.Input, table string) error {
	s, reader := e.shapes[input.Stage], e.member(input.To)
	if err := postgres.CheckTypes(ctx, s.needs, e.member(input.From).Host, reader.Host); err != nil {
		return err
	}
	// These rows do not pass here, so only their number is known.
	if err := e.Meter.Cross(int64(float64(input.Rows) * input.Width)); err != nil {
		return err
	}
	definitions := make([]string, len(s.columns))
	for i, c := range s.columns {
		definitions[i] = definition(c)
	}
	b.Add(fmt.Sprintf("create unlogged table %s (%s)", table, strings.Join(definitions, ", ")))
	b.Add(reader.private("table " + table)...)
	if input.Rows == 0 {
		return input.Check(0)
	}
	foreign := e.workspace.Table(sitesql.Foreign(input.Stage))
	b.Add(fmt.Sprintf("create foreign table %s (%s) server %s options (table_name '%s', fetch_size '10000')",
		foreign, strings.Join(definitions, ", "), e.server(input.From), strings.ToLower(input.Stage)))
	b.Add(reader.private("table " + foreign)...)
	var inserts []string
	for _, query := range s.reads(foreign, input.Rows) {
		inserts = append(inserts, "insert into "+table+" "+query)
	}
	b.Count(input.Check, inserts...)
	return nil
}

// reads returns queries that together yield the foreign table's rows.
//
// A row costs 7 bytes on the wire and each value 4 more, but an array's element
// costs 1. postgres_fdw runs array_agg at the other site, so a packed read gets
// a chunk of pages as one array per column, in a single fetch.
func (s *shape) reads(foreign string, rows int64) []string {
	if !s.packs(rows) {
		return []string{"table " + foreign}
	}
	var packed, unpacked []string
	for _, c := range s.columns {
		name := sitesql.Name(c.Name)
		element := name
		// The padding stays behind, and the insert puts it back.
		if strings.HasPrefix(c.Type, "character(") {
			element += "::text"
		}
		packed, unpacked = append(packed, fmt.Sprintf("array_agg(%s) %s", element, name)), append(unpacked, "unnest("+name+")")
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
