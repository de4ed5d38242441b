package pgimport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/sql/quote"
)

// hashFunction tells the planner that the function in a hash partition's condition is immutable.
const hashFunction = `create function pg_catalog.satisfies_hash_partition(oid, integer, integer, variadic "any") returns boolean
  language internal immutable as 'satisfies_hash_partition';
`

// writeSchema returns the DDL of the tables, with foreign keys and views after all of them.
func writeSchema(tables []*table) string {
	var first, last strings.Builder
	for _, t := range tables {
		if t.View != "" {
			fmt.Fprintf(&last, "create view %s (%s) as\n%s\n", t, quote.List(t.columnNames()), t.View)
			continue
		}
		writeTable(&first, t)
		for _, key := range t.ForeignKeys {
			fmt.Fprintf(&last, "alter table %s add foreign key (%s) references %s (%s);\n",
				t, quote.List(key.Columns), key.Parent, quote.List(key.ParentColumns))
		}
	}
	if slices.ContainsFunc(tables, (*table).fragmentedByHash) {
		last.WriteString(hashFunction)
	}
	return first.String() + last.String()
}

func (t *table) fragmentedByHash() bool {
	return t.fragments != nil && strings.HasPrefix(t.PartitionKey.Definition, "HASH")
}

func (t *table) columnNames() []string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return names
}

func writeTable(b *strings.Builder, t *table) {
	definitions := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		definitions[i] = "\n  " + quote.Name(c.Name) + " " + c.Type
		if c.Collation != "" {
			definitions[i] += " collate " + quote.Name(c.Collation)
		}
		if c.NotNull {
			definitions[i] += " not null"
		}
	}
	fmt.Fprintf(b, "create table %s (%s\n);\n", t, strings.Join(definitions, ","))
	for _, i := range t.Indexes {
		name, columns := quote.Name(i.Name), quote.List(i.Columns)
		switch {
		case i.Primary:
			fmt.Fprintf(b, "alter table %s add constraint %s primary key (%s);\n", t, name, columns)
		case i.Key:
			fmt.Fprintf(b, "create unique index %s on %s (%s);\n", name, t, columns)
		default:
			fmt.Fprintf(b, "create index %s on %s using %s (%s);\n", name, t, quote.Name(i.Method), columns)
		}
	}
}
