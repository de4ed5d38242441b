package generate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// Sites lists where tables are placed. The first is the client.
func Sites() []string { return []string{"eu", "us", "ap"} }

// Placement puts each table at some sites, whole or, with a chance, in fragments
// that truly partition any rows. Most are cut alike by shop, so that their joins can run in place.
func Placement(random *rand.Rand, fragmented float64) []api.Table {
	sites := Sites()
	anywhere := func() (some []string) {
		for _, i := range random.Perm(len(sites))[:1+random.IntN(4)/3] {
			some = append(some, sites[i])
		}
		return some
	}
	usualCut, usualSites := randomCut(random), [][]string{anywhere(), anywhere(), anywhere()}
	var tables []api.Table
	for _, stored := range tablesOnly() {
		table := api.Table{Name: stored.name, Sites: anywhere()}
		if random.Float64() < fragmented {
			cut, homes, column := usualCut, usualSites, shopColumn(stored)
			if column == "" || random.IntN(5) == 0 {
				integers := ofKind(stored.fields, integer)
				cut, homes, column = randomCut(random), [][]string{anywhere(), anywhere(), anywhere()}, integers[random.IntN(len(integers))].name
			}
			table.Sites = nil
			for i, where := range cut {
				table.Fragments = append(table.Fragments, api.Fragment{Name: fmt.Sprint("f", i), Where: strings.ReplaceAll(where, "?", column), Sites: homes[i]})
			}
		}
		tables = append(tables, table)
	}
	return tables
}

func randomCut(random *rand.Rand) []string {
	cuts := [][]string{
		{"? < 2", "? >= 2 or ? is null"},
		{"? <= 1", "? > 1 and ? < 3", "? >= 3 or ? is null"},
		{"? in (1, 3)", "? not in (1, 3)", "? is null"},
		{"? = 2", "? is distinct from 2"},
		{"coalesce(? % 2, 0) = 0", "coalesce(? % 2, 0) <> 0"},
	}
	return cuts[random.IntN(len(cuts))]
}

func shopColumn(t table) string {
	switch {
	case t.name == "shop":
		return "id"
	case slices.Contains(fieldNames(t.fields), "shop_id"):
		return "shop_id"
	}
	return ""
}

// Scenario invents sizes that have nothing to do with the data, so that plans vary.
func Scenario(query string, placement []api.Table, random *rand.Rand) api.Scenario {
	upTo := func(limit float64) *float64 { return new(math.Ceil(math.Pow(limit, random.Float64()))) }
	s := api.Scenario{SQL: query, Schema: Schema, Tables: slices.Clone(placement)}
	for _, name := range Sites() {
		s.Sites = append(s.Sites, api.Site{Name: name})
	}
	methods := []api.Method{api.Auto, api.Auto, api.Approximate, api.Greedy, api.NSGA2}
	s.Search = api.Search{Method: methods[random.IntN(len(methods))], Population: 6, Generations: 2}
	for i, stored := range tablesOnly() {
		table := &s.Tables[i]
		table.Rows = upTo(1e8)
		for _, f := range stored.fields {
			if random.IntN(3) > 0 {
				table.Columns = append(table.Columns, api.Column{Name: strings.Trim(f.name, `"`), Distinct: upTo(*table.Rows), Width: upTo(500)})
			}
		}
	}
	return s
}

func tablesOnly() []table {
	const views = 2
	stored := storedTables()
	return stored[:len(stored)-views]
}
