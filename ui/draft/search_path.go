package draft

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// OnPath returns the name under which a query finds a new table. Without a schema it would be in public, which a search path may lack.
func OnPath(s api.Scenario, table string) string {
	if len(s.SearchPath) == 0 || slices.Contains(s.SearchPath, "public") || strings.Contains(table, ".") {
		return table
	}
	return s.SearchPath[0] + "." + table
}

// entryFor returns the name of the entry that a query would mean by a bare name, or else of any that ends in it, or "".
// Of several sites' tables it takes the first.
func entryFor(s api.Scenario, table string) (name string) {
	path := append(slices.Clip(s.SearchPath), "public")
	best := len(path) + 1
	for _, t := range s.Tables {
		id := idOf(nameParts(t.Name))
		rank := slices.Index(append(path, id.schema), id.schema)
		if id.table == table && rank < best {
			name, best = t.Name, rank
		}
	}
	return name
}

// underPath makes DDL read its names as the query does.
func underPath(s api.Scenario, ddl string) string {
	if len(s.SearchPath) == 0 || slices.Equal(s.SearchPath, []string{"public"}) {
		return ddl
	}
	var schemas []string
	for _, schema := range s.SearchPath {
		schemas = append(schemas, quoted(schema))
	}
	return "set search_path to " + strings.Join(schemas, ", ") + ";\n" + ddl
}
