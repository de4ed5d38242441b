package pgimport

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// Excerpt cuts an imported scenario down to what Scenario would make of Definitions(names), if those are tables
// without partitions and nothing has changed. It is only a guess, as the user may have edited the scenario in any way.
func Excerpt(saved api.Scenario, names []string) api.Scenario {
	excerpt := api.Scenario{Version: saved.Version, Via: saved.Via, SearchPath: saved.SearchPath}
	for _, s := range saved.Sites {
		excerpt.Sites = append(excerpt.Sites, api.Site{Name: s.Name, Database: s.Database, Encoding: s.Encoding, Locale: s.Locale, Collation: s.Collation})
	}
	for _, entry := range saved.Tables {
		if slices.Contains(names, lastName(nameParts(entry.Name)).Name) {
			excerpt.Tables = append(excerpt.Tables, api.Table{Name: entry.Name, Rows: entry.Rows, Sites: entry.Sites, Fragments: slices.Clone(entry.Fragments)})
		}
	}
	var types []string
	var schema strings.Builder
	for statement := range strings.SplitAfterSeq(saved.Schema, ";\n") {
		head, _, _ := strings.Cut(statement, "\n")
		if name, isEnum := strings.CutSuffix(strings.TrimPrefix(head, "create type "), " as enum ();"); isEnum {
			types = append(types, name)
		} else if about := subjects(tokens(head)); about != nil && every(about, func(name string) bool { return slices.Contains(names, name) }) {
			schema.WriteString(statement)
		}
	}
	for _, name := range keep(types, func(name string) bool { return strings.Contains(schema.String(), " "+name) }) {
		excerpt.Schema += declareEnum(name)
	}
	excerpt.Schema += schema.String()
	return excerpt
}

// subjects returns the bare names of the tables in the first line of a statement of writeSchema's.
func subjects(line []string) (names []string) {
	for i := 1; i < len(line); i++ {
		if line[i-1] != "table" && line[i-1] != "on" && line[i-1] != "references" {
			continue
		}
		for i+2 < len(line) && line[i+1] == "." {
			i += 2
		}
		names = append(names, identifier(line[i]))
	}
	return names
}
