package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// shape picks the earlier table that a table joins.
type shape func(random *rand.Rand, table int) int

func chain(_ *rand.Rand, table int) int     { return table - 1 }
func star(*rand.Rand, int) int              { return 0 }
func tree(random *rand.Rand, table int) int { return random.IntN(table) }

// query describes a random join on a random network.
type query struct {
	shape
	tables, sites, replicas int
}

// scenario returns tables of 1,000 to a million rows. Each join multiplies the rows
// by a half to two, less where the result would otherwise drift far from the first table's size.
func (q query) scenario(seed int) api.Scenario {
	random := rand.New(rand.NewPCG(uint64(seed), uint64(q.tables)))
	between := func(low, high float64) *float64 { return new(low * math.Pow(high/low, random.Float64())) }
	s := api.Scenario{Title: fmt.Sprintf("%d tables, seed %d", q.tables, seed), Search: api.Search{Seed: int64(seed)}}
	for i := range q.sites {
		site := api.Site{Name: fmt.Sprint("s", i), Speed: between(0.5, 2), CostPerByte: between(1, 9)}
		for _, other := range s.Sites {
			quality := api.LinkQuality{Mbps: between(50, 2000), LatencyMS: between(2, 100), CostPerByte: between(1, 9)}
			s.Links = append(s.Links, api.Link{From: other.Name, To: site.Name, LinkQuality: quality})
		}
		s.Sites = append(s.Sites, site)
	}
	var from, where []string
	growth := 1.0
	for i := range q.tables {
		table := api.Table{Name: fmt.Sprint("t", i), Rows: new(math.Round(*between(1e3, 1e6))), Columns: []api.Column{{Name: "body", Width: between(8, 400)}}}
		for _, site := range random.Perm(q.sites)[:q.replicas] {
			table.Sites = append(table.Sites, s.Sites[site].Name)
		}
		if i > 0 {
			parent, name := &s.Tables[q.shape(random, i)], fmt.Sprint("k", i)
			distinct := min(*table.Rows**between(0.5, 2)*math.Sqrt(growth), max(*table.Rows, *parent.Rows))
			growth *= *table.Rows / distinct
			for _, t := range []*api.Table{parent, &table} {
				t.Columns = append(t.Columns, api.Column{Name: name, Type: "int", Distinct: new(math.Ceil(min(distinct, *t.Rows)))})
			}
			where = append(where, fmt.Sprintf("%s.%s = %s.%s", parent.Name, name, table.Name, name))
		}
		s.Tables, from = append(s.Tables, table), append(from, table.Name)
	}
	s.SQL = fmt.Sprintf("select t0.body, t%d.body, t%d.body from %s where %s", q.tables/2, q.tables-1, strings.Join(from, ", "), strings.Join(where, " and "))
	return s
}
