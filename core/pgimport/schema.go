package pgimport

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/base/quote"
)

// hashFunction tells the planner that the function in a hash partition's condition is immutable.
const hashFunction = `create function pg_catalog.satisfies_hash_partition(oid, integer, integer, variadic "any") returns boolean
  language internal immutable as 'satisfies_hash_partition';
`

// writeSchema returns the DDL of the tables, with foreign keys and views after all of them.
func (m *merger) writeSchema(tables []*table) string {
	var first, last strings.Builder
	for _, name := range enums(tables) {
		first.WriteString(declareEnum(name))
	}
	for _, t := range keep(tables, (*table).live) {
		if t.View != "" {
			fmt.Fprintf(&last, "create view %s (%s) as\n%s\n", t.sqlName(), quote.List(t.columnNames()), t.View)
			continue
		}
		writeTable(&first, t)
		for _, key := range t.ForeignKeys {
			if parent := m.parentOf(t, key); parent != nil {
				fmt.Fprintf(&last, "alter table %s add foreign key (%s) references %s (%s);\n",
					t.sqlName(), quote.List(key.Columns), parent.sqlName(), quote.List(key.ParentColumns))
			}
		}
	}
	if slices.ContainsFunc(tables, (*table).fragmentedByHash) {
		last.WriteString(hashFunction)
	}
	return first.String() + last.String()
}

func declareEnum(name string) string { return "create type " + name + " as enum ();\n" }

// enums returns the columns' types that are one at every site. Plans need not know the labels, only that no locale orders them.
func enums(tables []*table) []string {
	isEnum := map[string]bool{}
	for _, t := range tables {
		for _, c := range t.Columns {
			earlier, met := isEnum[c.Type]
			isEnum[c.Type] = c.Enum && (earlier || !met)
		}
	}
	return keep(slices.Sorted(maps.Keys(isEnum)), func(name string) bool { return isEnum[name] })
}

func (t *table) fragmentedByHash() bool {
	return slices.ContainsFunc(t.fragments, func(f *fragment) bool { return strings.Contains(f.where, hashCondition) })
}

func (t *table) sqlName() string { return quote.Path(t.spelling...) }

func (r *relation) columnNames() []string {
	names := make([]string, len(r.Columns))
	for i, c := range r.Columns {
		names[i] = c.Name
	}
	return names
}

func writeTable(b *strings.Builder, t *table) {
	definitions := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		definitions[i] = "\n  " + quote.Name(c.Name) + " " + c.fullType()
		if c.NotNull {
			definitions[i] += " not null"
		}
	}
	fmt.Fprintf(b, "create table %s (%s\n);\n", t.sqlName(), strings.Join(definitions, ","))
	for _, i := range t.Indexes {
		name, columns := quote.Name(i.Name), quote.List(i.Columns)
		switch {
		case i.Primary:
			fmt.Fprintf(b, "alter table %s add constraint %s primary key (%s);\n", t.sqlName(), name, columns)
		case i.Key:
			fmt.Fprintf(b, "create unique index %s on %s (%s);\n", name, t.sqlName(), columns)
		default:
			fmt.Fprintf(b, "create index %s on %s using %s (%s);\n", name, t.sqlName(), quote.Name(i.Method), columns)
		}
	}
}
