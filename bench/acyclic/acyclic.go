// Package acyclic generates the random join queries of Baboo, Subashini and
// Easwarakumar's model of bushy parallelism: acyclic, over tables of 1,000 rows
// or more, with attributes of 8 to 20 bytes, four of them in the output.
package acyclic

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// Shape names the graph of a query's joins.
type Shape string

// The shapes. In a Tree each table joins a random earlier one.
const (
	Chain Shape = "chain"
	Star  Shape = "star"
	Tree  Shape = "tree"
)

// Query describes a random query.
type Query struct {
	Shape           Shape
	Joins, MostRows int
	Seed            uint64
}

// On returns the query with each of its tables at one of the sites. A join multiplies the
// rows by a half to two, or less where they would drift far from the first table's number.
func (q Query) On(sites []api.Site) api.Scenario {
	const fewestRows, outputs = 1000, 4
	random := rand.New(rand.NewPCG(q.Seed, uint64(q.Joins)))
	attribute := func(name string, distinct float64) api.Column {
		return api.Column{Name: name, Width: new(float64(8 + random.IntN(13))), Distinct: new(math.Ceil(distinct))}
	}
	s := api.Scenario{Title: fmt.Sprintf("%s of %d", q.Shape, q.Joins+1), Sites: sites}
	var shown, from, where []string
	drift := 1.0
	for i := range q.Joins + 1 {
		rows := float64(fewestRows + random.IntN(q.MostRows-fewestRows+1))
		table := api.Table{Name: fmt.Sprint(q.Shape, i), Rows: &rows, Sites: []string{sites[random.IntN(len(sites))].Name}}
		table.Columns = []api.Column{attribute("a", rows)}
		if i > 0 {
			parent := &s.Tables[map[Shape]int{Chain: i - 1, Star: 0, Tree: random.IntN(i)}[q.Shape]]
			distinct := min(rows*math.Exp2(2*random.Float64()-1)*math.Sqrt(drift), max(rows, *parent.Rows))
			key := fmt.Sprint("k", i)
			drift *= rows / distinct
			table.Columns = append(table.Columns, attribute(key, min(distinct, rows)))
			parent.Columns = append(parent.Columns, attribute(key, min(distinct, *parent.Rows)))
			where = append(where, fmt.Sprintf("%s.%s = %s.%[2]s", parent.Name, key, table.Name))
		}
		s.Tables, from = append(s.Tables, table), append(from, table.Name)
	}
	for n, i := range random.Perm(len(from))[:min(outputs, len(from))] {
		shown = append(shown, fmt.Sprintf("%s.a as a%d", from[i], n+1))
	}
	s.SQL = fmt.Sprintf("select %s\nfrom %s\nwhere %s\n", strings.Join(shown, ", "), strings.Join(from, ", "), strings.Join(where, "\n  and "))
	s.Schema = schemaOf(s.Tables)
	return s
}

func schemaOf(tables []api.Table) string {
	var schema strings.Builder
	for _, table := range tables {
		var columns []string
		for _, column := range table.Columns {
			columns = append(columns, column.Name+" text")
		}
		fmt.Fprintf(&schema, "create table %s (%s);\n", table.Name, strings.Join(columns, ", "))
	}
	return schema.String()
}

// Sites returns so many sites with default settings.
func Sites(n int) []api.Site {
	sites := make([]api.Site, n)
	for i := range sites {
		sites[i].Name = fmt.Sprint("p", i+1)
	}
	return sites
}
