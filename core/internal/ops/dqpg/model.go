// Package dqpg chooses the replica that supplies each table of a join, under the
// model of "Distributed Query Plan Generation Using Multiobjective Genetic Algorithm".
//
// A selection names a site for each table. The sites in use form a tour, from the
// one whose own tables join to the fewest rows up to the one with the most. Each
// stop joins its tables with what it receives, and sends the outcome on:
//
//	TCC = sum of (the link's cost per byte × the bytes that a stop sends on)
//	TPC = sum of (the site's cost per byte × (the bytes received + the bytes of its tables))
//
// The tour ignores the join graph, so it can force cross products, and the
// result's trip to the client is free.
package dqpg

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/evolve"
	"github.com/planfront/planfront/core/internal/opt/pareto"
	"github.com/planfront/planfront/core/internal/opt/search"
	"github.com/planfront/planfront/core/internal/opt/search/joins"
)

// The dimensions of a selection's cost.
const (
	TCC = iota
	TPC
)

// Stop is a site of a tour, with the tables that it supplies.
type Stop struct {
	Site   catalog.SiteID
	Tables joins.Set
	// rows is the size of the join of those tables, and bytes what they take to read.
	rows, bytes float64
}

// tour returns the stops of a selection. Those of equal size keep the network's order.
func (q *innerJoin) tour(selection []catalog.SiteID) []Stop {
	sites := slices.Compact(slices.Sorted(slices.Values(selection)))
	stops := make([]Stop, len(sites))
	for table, site := range selection {
		i, _ := slices.BinarySearch(sites, site)
		stops[i].Tables.Add(table)
		stops[i].bytes += q.tables[table].bytes
	}
	for i, site := range sites {
		stops[i].Site, stops[i].rows = site, q.size(stops[i].Tables).Rows
	}
	slices.SortStableFunc(stops, func(a, b Stop) int { return compare(a.rows, b.rows) })
	return stops
}

// compare orders numbers, and takes those that only rounding could tell apart as equal.
func compare(a, b float64) int {
	switch {
	case pareto.Less(a, b):
		return -1
	case pareto.Less(b, a):
		return 1
	}
	return 0
}

// fitness returns a tour's costs. Each transfer that a missing link or a confinement rules out is a violation.
func (q *innerJoin) fitness(tour []Stop) evolve.Fitness {
	var f evolve.Fitness
	var joined joins.Set
	received := 0.0
	for i, stop := range tour {
		f.Cost[TPC] += q.problem.Network.Sites[stop.Site].CostPerByte * (received + stop.bytes)
		to, confined := q.problem.Network.Client, q.problem.Root().Confined
		if i+1 < len(tour) {
			joined = joined.Union(stop.Tables)
			size := q.size(joined)
			received, to, confined = size.Rows*size.Width, tour[i+1].Site, q.confined(joined)
			f.Cost[TCC] += q.problem.Network.Routes[stop.Site][to].CostPerByte * received
		}
		if stop.Site != to && !q.connects(stop.Site, to, confined) {
			f.Violation++
		}
	}
	return f
}

func (q *innerJoin) connects(from, to catalog.SiteID, confined search.Sites) bool {
	route := &q.problem.Network.Routes[from][to]
	barred := func(site catalog.SiteID) bool { return !search.Allows(confined, site) }
	return route.Connected && !barred(to) && !slices.ContainsFunc(route.Via, barred)
}
