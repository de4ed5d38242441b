package generate

import (
	"fmt"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// MostJoins is one less than the tables that have a name.
const MostJoins = 7

// addQuery counts the rows of a snowflake: the first table is the largest, and each other is keyed from one before it.
func (g *generator) addQuery(spec api.GridSpec) {
	names := []string{"reading", "sensor", "machine", "batch", "part", "order_line", "shift", "plant"}[:spec.Joins+1]
	// The data lies in a few clusters, and the rest of the grid is free to help.
	homes := g.Perm(len(g.clusters))[:min(3, len(g.clusters))]
	from, kinds := []string{names[0]}, []string{}
	for i, name := range names {
		rows := *g.oneOf(1e8, 2e8, 4e8)
		if i > 0 {
			parent := &g.Tables[g.IntN(i)]
			rows = *parent.Rows * *g.oneOf(0.125, 0.25, 0.5)
			parent.Columns = append(parent.Columns, api.Column{Name: name + "_id", Type: "bigint", Distinct: new(rows)})
			from, kinds = append(from, fmt.Sprintf("join %s on %[1]s.id = %s.%[1]s_id", name, parent.Name)), append(kinds, name+".kind")
		}
		g.Tables = append(g.Tables, api.Table{Name: name, Rows: new(rows), Columns: []api.Column{
			{Name: "id", Type: "bigint", NotNull: true, Distinct: new(rows)},
			{Name: "shard", Type: "int", NotNull: true},
			{Name: "kind", Type: "int", Distinct: g.oneOf(5, 10, 20)},
		}})
		g.partition(&g.Tables[i], g.clusters[homes[i%len(homes)]], spec.Replicas)
	}
	g.SQL = fmt.Sprintf("select %s, count(*)\nfrom %s\ngroup by %[1]s", strings.Join(kinds, ", "), strings.Join(from, "\n"))
}

// partition spreads a table over a cluster. A small cluster keeps its other replicas on the nodes that follow it.
func (g *generator) partition(table *api.Table, home cluster, replicas int) {
	parts, nodes := max(2, min(3+g.IntN(4), home.size)), g.Perm(max(home.size, replicas))
	table.Columns[1].Distinct = new(float64(parts))
	for part := range parts {
		fragment := api.Fragment{Name: fmt.Sprint("p", part+1), Where: fmt.Sprint("shard = ", part+1)}
		for replica := range replicas {
			fragment.Sites = append(fragment.Sites, name((home.first+nodes[(part+replica)%len(nodes)])%len(g.Sites)))
		}
		table.Fragments = append(table.Fragments, fragment)
	}
}
