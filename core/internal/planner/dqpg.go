package planner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/ops/dqpg"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/evolve"
	"github.com/planfront/planfront/core/internal/opt/search"
	"github.com/planfront/planfront/core/internal/opt/search/joins"
	"github.com/planfront/planfront/core/internal/scenario"
)

// DQPG chooses the replicas of a scenario's tables. Limits must have no zero field; progress may be nil.
func DQPG(ctx context.Context, s api.Scenario, limits api.Limits, progress func(api.Progress)) (*api.Result, error) {
	if err := scenario.CheckDQPG(s, limits); err != nil {
		return nil, err
	}
	ignored := ignoredByDQPG(&s)
	s.Objectives, s.Robustness = []api.Objective{api.TCC, api.TPC}, false
	p, err := prepare(ctx, s, limits)
	if err != nil {
		return nil, err
	}
	p.common.Warnings = append(p.common.Warnings, ignored...)
	q, err := p.asInnerJoin()
	if err != nil {
		return nil, err
	}
	options := dqpg.Options{
		Method: cmp.Or(s.Search.Method, api.NSGA2), Evolution: evolve.SettingsOf(s.Search), Top: s.Search.Top,
		Budget: cmp.Or(s.Search.Budget, min(search.DefaultStrictBudget, limits.Budget)), Progress: progress,
	}
	plans, report, err := dqpg.Run(ctx, q.selectionProblem(), options)
	switch {
	case errors.Is(err, search.ErrBudget):
		return nil, explain(err, search.Options{Method: api.Exact, Budget: options.Budget}, limits)
	case err != nil:
		return nil, err
	case len(plans) == 0:
		return nil, blocked("tables", "no choice of replicas that %s search tried keeps to every stay_in over the allowed links; optimize has more plans to choose from", report.Method)
	case int64(len(plans))*int64(len(p.origins))*tourBytes > limits.SearchBytes:
		message := fmt.Sprintf("%d plans need more memory than the limit search_bytes of %d; ask for fewer with search.top", len(plans), limits.SearchBytes)
		return nil, &api.Error{Code: api.LimitExceeded, Path: "search.top", Message: message}
	}
	return q.written(ctx, plans, report)
}

// tourBytes is what one table of one plan takes once it is written out with its join.
const tourBytes = 4000

func ignoredByDQPG(s *api.Scenario) (warnings []string) {
	if slices.ContainsFunc(s.Objectives, func(o api.Objective) bool { return o != api.TCC && o != api.TPC }) {
		warnings = append(warnings, `"objectives" is ignored, because dqpg always minimizes tcc and tpc`)
	}
	if s.Robustness {
		warnings = append(warnings, `"robustness" is ignored, because only optimize computes it`)
	}
	return warnings
}

// innerJoin is a query of the one shape that dqpg plans: tables in an inner join,
// with any operators that have a single input above and below it.
type innerJoin struct {
	*prepared
	// join is nil when there is just one table.
	join *search.Node
	// inputs holds the top of each table's operators.
	inputs []*search.Node
}

func (p *prepared) asInnerJoin() (*innerJoin, error) {
	q := &innerJoin{prepared: p, inputs: []*search.Node{p.problem.Root}}
	if n := lowest(p.problem.Root); n.Block != nil {
		q.join, q.inputs = n, n.Inputs
	}
	for n := range p.query.Root.Walk() {
		if join, ok := n.Op.(*algebra.Join); ok && join.Kind != algebra.Inner {
			return nil, beyondDQPG("an outer join or a subquery")
		} else if scan, ok := n.Op.(*algebra.Scan); ok && scan.Fragment != nil && len(p.scans) > len(q.inputs) {
			return nil, beyondDQPG("a table in fragments")
		}
	}
	for _, input := range q.inputs {
		if n := lowest(input); n.Replicas == nil || n.Stays {
			return nil, beyondDQPG("a subquery, a set operation, a function or a join that cannot be reordered")
		}
	}
	return q, nil
}

func beyondDQPG(what string) error {
	return &api.Error{Code: api.Unsupported, Path: "sql", Message: "dqpg plans inner joins of whole tables, but the query has " + what + "; optimize plans any query"}
}

// lowest follows operators that have one input down to the first that does not.
func lowest(n *search.Node) *search.Node {
	for len(n.Inputs) == 1 && !n.Stays {
		n = n.Inputs[0]
	}
	return n
}

func (q *innerJoin) selectionProblem() *dqpg.Problem {
	problem := &dqpg.Problem{Network: q.network, Size: q.size, Confined: q.confined, ResultConfined: q.problem.Root.Confined}
	for _, input := range q.inputs {
		n := lowest(input)
		s, _ := asScan(q.origins[n.ID].node)
		stored := sizeOf(s.Scan)
		problem.Tables = append(problem.Tables, dqpg.Table{Replicas: n.Replicas, Bytes: stored.Rows * stored.Width})
	}
	return problem
}

func (q *innerJoin) size(tables joins.Set) joins.Size {
	if tables.Len() > 1 {
		return q.join.Block.Size(tables)
	}
	out := q.inputs[tables.First()].Output
	return joins.Size{Rows: out.Rows, Width: out.Width}
}

func (q *innerJoin) confined(tables joins.Set) search.Sites {
	if tables.Len() == 1 {
		return q.inputs[tables.First()].Confined
	} else if q.join.Block.Confined == nil {
		return nil
	}
	return q.join.Block.Confined(tables)
}

func (q *innerJoin) written(ctx context.Context, plans []dqpg.Plan, report api.SearchReport) (*api.Result, error) {
	found := &search.Result{Report: report}
	for _, p := range plans {
		found.Plans = append(found.Plans, q.placedAt(q.problem.Root, p.Tour[len(p.Tour)-1].Site, q.joinAlong(p.Tour)))
	}
	result, err := q.result(ctx, found, false)
	if err != nil {
		return nil, err
	}
	for i, p := range plans {
		written, named := &result.Plans[i], dqpg.Named(p.Cost)
		written.Cost.TCC, written.Cost.TPC, written.Summary = named.TCC, named.TPC, q.itinerary(p)
	}
	return result, nil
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
func (q *innerJoin) joinAlong(tour []dqpg.Stop) *search.Path {
	var tree *search.Path
	var joined joins.Set
	for _, stop := range tour {
		for left := stop.Tables; !left.Empty(); left = left.Without(joined) {
			table, hashable := q.nextTable(joined, left)
			input, all := q.placedAt(q.inputs[table], stop.Site, nil), joined.Union(bitset.Of(table))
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
func (q *innerJoin) itinerary(p dqpg.Plan) string {
	const namedStops = 6
	var stops []string
	for _, stop := range p.Tour[:min(len(p.Tour), namedStops)] {
		var names []string
		for table := range stop.Tables.All() {
			label := q.origins[lowest(q.inputs[table]).ID].label
			names = append(names, cmp.Or(label.Alias, label.Table))
		}
		stops = append(stops, listed(names, namedTables)+" at "+q.siteName(stop.Site))
	}
	if more := len(p.Tour) - len(stops); more > 0 {
		stops = append(stops, fmt.Sprintf("%d more", more))
	}
	return fmt.Sprintf("Front %d: %s", p.Front+1, strings.Join(stops, ", then "))
}
