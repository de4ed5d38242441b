package fdw

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/core/live"
	"github.com/planfront/planfront/core/sitesql"
	"github.com/planfront/planfront/internal/exec"
	"github.com/planfront/planfront/internal/postgres"
)

// shape is what another site must know of a filled stage to pull it.
type shape struct {
	columns      []storedColumn
	bytes, pages int64
	// needs are the types and collations among the columns that not every site has alike.
	needs live.Names
}

// storedColumn is a column of a stage's table.
type storedColumn struct {
	name string
	// sqlType and collation are SQL. The collation is empty if it is the default.
	sqlType, collation string
	// scalar is set for a built-in type that is not an array.
	scalar bool
	// oids is set if the type or the collation needs a closer look. It holds the SQL "type, modifier, collation".
	oids string
}

func (c storedColumn) definition() string {
	if c.collation == "" {
		return sitesql.Name(c.name) + " " + c.sqlType
	}
	return sitesql.Name(c.name) + " " + c.sqlType + " collate " + c.collation
}

// describe adds the queries that fill in the shape.
func (s *shape) describe(b *postgres.Batch, table string) {
	b.Read("select attname n, format_type(t.oid, atttypmod) t, typcategory <> 'A' and typarray <> 0 s, "+
		"case when t.oid > 9999 or attcollation not in (0, 100) then concat_ws(',', t.oid, atttypmod, attcollation) end o "+
		"from pg_attribute join pg_type t on t.oid = atttypid where attrelid = '"+table+"'::regclass and attnum > 0 order by attnum",
		func(result *pgconn.ResultReader) error {
			for result.NextRow() {
				row := result.Values()
				s.columns = append(s.columns, storedColumn{name: string(row[0]), sqlType: string(row[1]), scalar: string(row[2]) == "t", oids: string(row[3])})
			}
			return nil
		})
	b.Read(fmt.Sprintf("select pg_table_size('%s') b, pg_relation_size('%[1]s') / current_setting('block_size')::int p", table),
		postgres.Numbers(&s.bytes, &s.pages))
}

// resolve looks closer at the columns that ask for it. A domain travels as its base type, which the reader is likelier to have.
func (s *shape) resolve(ctx context.Context, h *postgres.Host) error {
	queries := []string{"select set_config('search_path', 'pg_catalog', true)"}
	var columns []*storedColumn
	for i := range s.columns {
		if c := &s.columns[i]; c.oids != "" {
			columns, queries = append(columns, c), append(queries, fmt.Sprintf(sitesql.BaseType, c.oids))
		}
	}
	if columns == nil {
		return nil
	}
	answers, err := h.Ask(ctx, queries...)
	if err != nil {
		return err
	}
	for i, c := range columns {
		var base struct {
			SQL             string
			Nested, Scalar  bool
			Type, Collation *live.Name
		}
		if err := json.Unmarshal([]byte(answers[i+1]), &base); err != nil {
			return fmt.Errorf("site %q: the type of column %q%w", h.Name, c.name, exec.ErrChanged)
		}
		if base.Nested {
			return exec.Unfit("column %q is an array of a domain over an array, which cannot cross sites; make it text in a view WITH (security_barrier) at its site", c.name)
		}
		c.sqlType, c.scalar = base.SQL, base.Scalar
		if base.Type != nil {
			s.needs.Types = append(s.needs.Types, *base.Type)
		}
		if base.Collation != nil {
			c.collation = sitesql.Name(base.Collation.Schema) + "." + sitesql.Name(base.Collation.Name)
			s.needs.Collations = append(s.needs.Collations, *base.Collation)
		}
	}
	return nil
}

// checkTypes fails unless the columns mean the same at both sites.
func (s *shape) checkTypes(ctx context.Context, from, to *postgres.Host) error {
	if s.needs.Types == nil && s.needs.Collations == nil {
		return nil
	}
	objects := live.NewObjects()
	for _, h := range []*postgres.Host{from, to} {
		answers, err := h.Ask(ctx, live.ObjectsQuery(s.needs))
		if err == nil {
			err = objects.Add(h.Name, answers[0])
		}
		if err != nil {
			return err
		}
	}
	if err := objects.Crosses(s.needs, from.Name, to.Name); err != nil {
		return exec.Unfit("%w", err)
	}
	return nil
}
