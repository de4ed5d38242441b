// Command warp times planning a query again after one of its filters has changed,
// with a store and without. Run it as ./build.sh bench warp [flags] [FOLDER].
//
// FOLDER holds scenario.json and queries/*.sql, of which those with 12 or more
// tables count. Without one, random trees of 12 to 16 tables are generated.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/planfront/planfront/bench/acyclic"
	"github.com/planfront/planfront/bench/queryset"
	"github.com/planfront/planfront/core/api"
)

const fewestTables = 12

// request is one way to ask for a query's plans.
type request struct {
	name  string
	shape func(s *api.Scenario)
}

var requests = []request{
	{"The page's request: `auto`, three objectives, all sites, stages and robustness", func(s *api.Scenario) { s.Stages, s.Robustness = true, true }},
	{"`exact`, one objective, all sites, no reducers", func(s *api.Scenario) {
		s.Objectives, s.Search = []api.Objective{api.Latency}, api.Search{Method: api.Exact, Reducers: new(false)}
	}},
	{"`exact`, one objective, one site", func(s *api.Scenario) {
		*s = api.Scenario{Title: s.Title, SQL: s.SQL, Schema: s.Schema, Tables: slices.Clone(s.Tables)}
		s.Objectives, s.Search.Method = []api.Objective{api.Work}, api.Exact
		for i := range s.Tables {
			s.Tables[i].Sites = nil
		}
	}},
}

func main() {
	log.SetFlags(0)
	every := flag.Int("every", 3, "change the filter of every `n`th filtered table; 1 takes them all")
	megabytes := flag.Int64("store", 64, "the store's budget in `MB`")
	flag.Parse()
	if *every < 1 {
		log.Fatal("warp: -every must be at least 1")
	}
	scenarios, err := workload(flag.Arg(0))
	for i := 0; err == nil && i < len(requests); i++ {
		c := comparison{budget: *megabytes << 20, every: *every}
		if err = c.run(requests[i], scenarios); err == nil {
			c.print(os.Stdout, requests[i].name)
		}
	}
	if err != nil {
		log.Fatal("warp: ", err)
	}
}

// workload returns a scenario for each query that is large enough.
func workload(folder string) (scenarios []api.Scenario, err error) {
	if folder == "" {
		return generated(), nil
	}
	all, err := queryset.Read(folder)
	if err != nil {
		return nil, err
	}
	for _, s := range all {
		if q := parseQuery(s.SQL); len(q.aliases) >= fewestTables && len(q.filters()) > 0 {
			scenarios = append(scenarios, s)
		}
	}
	if len(scenarios) == 0 {
		return nil, fmt.Errorf("%s has no queries/*.sql with a filter and %d or more tables", folder, fewestTables)
	}
	return scenarios, nil
}

// generated returns queries that filter every other table.
func generated() (scenarios []api.Scenario) {
	for tables := fewestTables; tables <= 16; tables++ {
		s := acyclic.Query{Shape: acyclic.Tree, Joins: tables - 1, MostRows: 100_000, Seed: 1}.On(acyclic.Sites(8))
		for i := 0; i < tables; i += 2 {
			s.SQL += fmt.Sprintf("  and %s.a like 'x%%'\n", s.Tables[i].Name)
		}
		scenarios = append(scenarios, s)
	}
	return scenarios
}
