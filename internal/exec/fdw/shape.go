package fdw

import (
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/core/live"
	"github.com/planfront/planfront/core/sitesql"
	"github.com/planfront/planfront/internal/postgres"
)

// shape is what another site must know of a filled stage to pull it.
type shape struct {
	columns      []postgres.Column
	bytes, pages int64
	// needs are the types and collations among the columns that not every site has alike.
	needs live.Names
}

func definition(c postgres.Column) string {
	if c.Collation == "" {
		return sitesql.Name(c.Name) + " " + c.Type
	}
	return sitesql.Name(c.Name) + " " + c.Type + " collate " + c.Collation
}

// describe adds the queries that fill in the shape.
func (s *shape) describe(b *postgres.Batch, table string) {
	b.Read("select attname n, format_type(t.oid, atttypmod) t, typcategory <> 'A' and typarray <> 0 s, "+
		"case when t.oid > 9999 or attcollation not in (0, 100) then concat_ws(',', t.oid, atttypmod, attcollation) end o "+
		"from pg_attribute join pg_type t on t.oid = atttypid where attrelid = '"+table+"'::regclass and attnum > 0 order by attnum",
		func(result *pgconn.ResultReader) error {
			for result.NextRow() {
				row := result.Values()
				s.columns = append(s.columns, postgres.Column{Name: string(row[0]), Type: string(row[1]), Scalar: string(row[2]) == "t", OIDs: string(row[3])})
			}
			return nil
		})
	b.Read(fmt.Sprintf("select pg_table_size('%s') b, pg_relation_size('%[1]s') / current_setting('block_size')::int p", table),
		postgres.Numbers(&s.bytes, &s.pages))
}
