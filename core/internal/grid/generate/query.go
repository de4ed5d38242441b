package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// MostJoins is the length of the chain of tables.
const MostJoins = 7

// addQuery joins a chain of tables, each with a key to the next. The last is filtered.
func (g *generator) addQuery(spec api.GridSpec) {
	names := []string{"reading", "sensor", "machine", "line", "plant", "company", "sector", "market"}[:spec.Joins+1]
	// The data lies in a few clusters, and the rest of the grid is free to help.
	homes := g.Perm(len(g.clusters))[:min(3, len(g.clusters))]
	rows := *g.oneOf(1e8, 2e8, 4e8)
	var from, columns []string
	for i, name := range names {
		table := api.Table{Name: name, Rows: new(rows), Columns: []api.Column{
			{Name: "id", Type: "bigint", NotNull: true, Distinct: new(rows)},
			{Name: "part", Type: "int", NotNull: true},
			{Name: "kind", Type: "int", Distinct: g.oneOf(5, 10, 20)},
			{Name: "label", Type: "text", Width: g.oneOf(8, 16, 24)},
		}}
		g.partition(&table, g.clusters[homes[i%len(homes)]], spec.Replicas)
		if rows *= *g.oneOf(0.25, 0.5); i < spec.Joins {
			table.Columns = append(table.Columns, api.Column{Name: names[i+1] + "_id", Type: "bigint", Distinct: new(rows)})
		}
		if from = append(from, name); i > 0 {
			from[i] = fmt.Sprintf("join %s on %[1]s.id = %s.%[1]s_id", name, names[i-1])
		}
		g.Tables, columns = append(g.Tables, table), append(columns, fmt.Sprintf("%s.label as %[1]s", name))
	}
	g.SQL = fmt.Sprintf("select %s\nfrom %s\nwhere %s.kind = 1 and %s.kind <= 2",
		strings.Join(columns, ", "), strings.Join(from, "\n"), names[spec.Joins], names[0])
}

// partition spreads a table over a cluster. A small cluster keeps its other replicas on the nodes that follow it.
func (g *generator) partition(table *api.Table, home cluster, replicas int) {
	parts, nodes := min(2+g.IntN(3), max(2, home.size)), g.Perm(max(home.size, replicas))
	for part := range parts {
		fragment := api.Fragment{Name: fmt.Sprint("p", part+1), Where: fmt.Sprint("part = ", part+1)}
		for replica := range replicas {
			fragment.Sites = append(fragment.Sites, name((home.first+nodes[(part+replica)%len(nodes)])%len(g.Sites)))
		}
		table.Fragments = append(table.Fragments, fragment)
	}
	table.Columns[slices.IndexFunc(table.Columns, func(c api.Column) bool { return c.Name == "part" })].Distinct = new(float64(parts))
}
