package dqpg

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/base/textutil"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/search"
	"github.com/planfront/planfront/core/internal/opt/search/joins"
)

// innerJoin is a query of the one shape that dqpg plans: tables in an inner join,
// with any operators that have a single input above and below it.
type innerJoin struct {
	problem *opt.Problem
	// join is nil when there is just one table.
	join   *search.Node
	tables []table
}

// table is one of the join's inputs.
type table struct {
	// top is the last of its operators.
	top      *search.Node
	name     string
	replicas []catalog.SiteID
	// bytes is what is read, before any filter.
	bytes float64
}

func asInnerJoin(p *opt.Problem) (*innerJoin, error) {
	q, inputs := &innerJoin{problem: p}, []*search.Node{p.Root()}
	if n := lowest(p.Root()); n.Block != nil {
		q.join, inputs = n, n.Inputs
	}
	for n := range p.Query.Root.Walk() {
		if join, ok := n.Op.(*algebra.Join); ok && join.Kind != algebra.Inner {
			return nil, unsupported("an outer join or a subquery")
		} else if scan, ok := n.Op.(*algebra.Scan); ok && scan.Fragment != nil && len(p.Query.Root.Scans()) > len(inputs) {
			return nil, unsupported("a table in fragments")
		}
	}
	for _, input := range inputs {
		n := lowest(input)
		if n.Replicas == nil || n.Stays {
			return nil, unsupported("a subquery, a set operation, a function or a join that cannot be reordered")
		}
		scan, stored := p.ScanOf(n)
		q.tables = append(q.tables, table{input, cmp.Or(scan.Alias, scan.Table.Name.String()), n.Replicas, stored.Rows * stored.Width})
	}
	return q, nil
}

func unsupported(what string) error {
	return &api.Error{Code: api.Unsupported, Path: "sql", Message: "dqpg plans inner joins of whole tables, but the query has " + what + "; optimize plans any query"}
}

// lowest follows operators that have one input down to the first that does not.
func lowest(n *search.Node) *search.Node {
	for len(n.Inputs) == 1 && !n.Stays {
		n = n.Inputs[0]
	}
	return n
}

// size estimates the join of some of the tables.
func (q *innerJoin) size(tables joins.Set) joins.Size {
	if tables.Len() > 1 {
		return q.join.Block.Size(tables)
	}
	out := q.tables[tables.First()].top.Output
	return joins.Size{Rows: out.Rows, Width: out.Width}
}

// confined returns the only sites that the join of some tables may reach.
func (q *innerJoin) confined(tables joins.Set) search.Sites {
	if tables.Len() == 1 {
		return q.tables[tables.First()].top.Confined
	} else if q.join.Block.Confined == nil {
		return nil
	}
	return q.join.Block.Confined(tables)
}

func (q *innerJoin) front(plans []plan, report api.SearchReport) *opt.Front {
	found := &search.Result{Report: report}
	for _, p := range plans {
		found.Plans = append(found.Plans, q.placedAt(q.problem.Root(), p.Tour[len(p.Tour)-1].Site, q.joinAlong(p.Tour)))
	}
	return q.problem.FrontOf(found)
}

// placedAt runs a node and those below it at one site, down to the join or the scan.
func (q *innerJoin) placedAt(n *search.Node, site catalog.SiteID, join *search.Path) *search.Path {
	if n == q.join {
		return join
	}
	placed := &search.Path{Operator: n.ID, Site: site, Method: n.Implementations[0].Method, Demand: n.Implementations[0].Demand, Output: n.Output}
	for _, input := range n.Inputs {
		placed.Inputs = append(placed.Inputs, q.placedAt(input, site, join))
	}
	return placed
}

// joinAlong returns the joins of a tour. Each stop adds its tables one by one to what it receives.
func (q *innerJoin) joinAlong(tour []Stop) *search.Path {
	var tree *search.Path
	var joined joins.Set
	for _, stop := range tour {
		for left := stop.Tables; !left.Empty(); left = left.Without(joined) {
			table, hashable := q.nextTable(joined, left)
			input, all := q.placedAt(q.tables[table].top, stop.Site, nil), joined.Union(bitset.Of(table))
			if tree != nil {
				size := q.size(all)
				join := &search.Path{
					Operator: q.join.ID, Tables: all, LeftTables: joined, Site: stop.Site,
					Output: cost.Flow{Rows: size.Rows, Width: size.Width, Runs: 1}, Inputs: []*search.Path{tree, input},
				}
				join.Demand, join.Method = cost.Join(&tree.Output, &input.Output, &join.Output, hashable)
				input = join
			}
			tree, joined = input, all
		}
	}
	return tree
}

// nextTable prefers a table that has an equality with those already joined.
func (q *innerJoin) nextTable(joined, left joins.Set) (table int, hashable bool) {
	if !joined.Empty() {
		for table := range left.All() {
			if join, _ := q.join.Block.Graph.Join(joined, bitset.Of(table)); join.Hashable {
				return table, true
			}
		}
	}
	return left.First(), false
}

// itinerary reads like "Front 1: r1 at eu, then r2 and r3 at us".
func (q *innerJoin) itinerary(p plan) string {
	const namedStops, namedTables = 6, 3
	var stops []string
	for _, stop := range p.Tour[:min(len(p.Tour), namedStops)] {
		var names []string
		for table := range stop.Tables.All() {
			names = append(names, q.tables[table].name)
		}
		stops = append(stops, textutil.List(names, namedTables)+" at "+q.problem.Network.Sites[stop.Site].Name)
	}
	if more := len(p.Tour) - len(stops); more > 0 {
		stops = append(stops, fmt.Sprintf("%d more", more))
	}
	return fmt.Sprintf("Front %d: %s", p.Front+1, strings.Join(stops, ", then "))
}
