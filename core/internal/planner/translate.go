package planner

import (
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/algebra"
	"github.com/planfront/planfront/core/internal/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/cost"
	"github.com/planfront/planfront/core/internal/emit"
	"github.com/planfront/planfront/core/internal/estimate"
	"github.com/planfront/planfront/core/internal/search"
)

// translation is a query as a search problem, with the way back.
type translation struct {
	query     *algebra.Query
	estimator *estimate.Estimator
	network   *catalog.Network
	problem   *search.Problem
	// origins is indexed by the ID of the problem's nodes.
	origins []origin
	stages  map[algebra.StageID]*search.Node
	// tables are those that the query reads, each once.
	tables  []*catalog.Table
	biggest catalog.SiteID
}

// role says what part of the query a node of the problem stands for.
type role uint8

const (
	// operating is one operator. Its inputs are the operator's, then its subqueries.
	operating role = iota
	// reading is a scan together with the filter on it.
	reading
	// joining is a block of joins.
	joining
	// nesting hands the rows of a subquery to the expression that holds it.
	nesting
	// staging keeps the rows of a shared stage.
	staging
)

// origin is what a node of the problem came from.
type origin struct {
	role role
	// node is the root of the algebra tree that gives the same rows.
	node *algebra.Node
	// label is not set on a block, where each join has its own.
	label api.Label
	block *block
	stage algebra.StageID
}

func translate(q *algebra.Query, estimator *estimate.Estimator, network *catalog.Network) (*translation, error) {
	t := &translation{query: q, estimator: estimator, network: network, stages: map[algebra.StageID]*search.Node{}}
	body := q.Root
	if with, ok := body.Op.(*algebra.With); ok {
		for i, stage := range with.Stages {
			t.stages[stage.ID] = t.stage(stage, body.Inputs[i])
		}
		body = body.Inputs[len(with.Stages)]
	}
	t.problem = &search.Problem{Root: t.node(body, q.OutputSet(), 1), Model: cost.NewModel(network)}
	return t, t.rankSites()
}

func (t *translation) add(n *search.Node, o origin) *search.Node {
	n.ID, t.origins = len(t.origins), append(t.origins, o)
	return n
}

// node translates a tree that runs some number of times, and of which some columns are needed.
func (t *translation) node(n *algebra.Node, needed algebra.ColumnSet, runs float64) *search.Node {
	if runs > 1 && sameEveryRun(n) {
		runs = 1
	}
	out := cost.Flow{Rows: min(t.estimator.Rows(n), cost.MaxRows), Width: t.estimator.Width(needed), Runs: runs}
	if s, ok := asScan(n); ok {
		return t.scan(s, out)
	}
	if n.Reorderable() {
		return t.block(n, needed, out)
	}
	node := &search.Node{Output: out, Inputs: t.inputs(n, needed, runs)}
	node.Ways = []search.Way{t.way(n, node.Inputs, out)}
	// The rounds of a recursion do not cross the network: all that lies between
	// it and its work table runs at its site.
	switch op := n.Op.(type) {
	case *algebra.WorkTable:
		node.Stays = true
	case *algebra.Recursive:
		node.Stays = node.Inputs[0].Stays
	case *algebra.Ref:
		node.Inputs = []*search.Node{t.stages[op.Stage]}
	default:
		node.Stays = anyStays(node.Inputs)
	}
	if _, limits := n.Op.(*algebra.Limit); limits {
		t.keepFirstRows(n, node)
	}
	label := emit.Label(t.query, n)
	if n.Lateral() {
		label.Op = "apply"
	}
	return t.add(node, origin{role: operating, node: n, label: label})
}

// sameEveryRun reports whether a tree can run once, and its rows be kept for later runs.
func sameEveryRun(n *algebra.Node) bool {
	return n.Free().Empty() && !n.Has(algebra.Volatile) && !n.Contains(func(n *algebra.Node) bool {
		_, ok := n.Op.(*algebra.WorkTable)
		return ok
	})
}

func anyStays(nodes []*search.Node) bool {
	return slices.ContainsFunc(nodes, func(n *search.Node) bool { return n.Stays })
}

// inputs translates an operator's inputs and then its subqueries.
func (t *translation) inputs(n *algebra.Node, needed algebra.ColumnSet, runs float64) []*search.Node {
	var inputs []*search.Node
	var available algebra.ColumnSet
	rows := 1.0
	for i, input := range n.Inputs {
		inputs = append(inputs, t.node(input, n.Needs(i, needed), times(runs, t.repeats(n, i))))
		available.AddAll(input.Output())
		rows = times(rows, inputs[i].Output.Rows)
	}
	for _, subquery := range n.Subqueries() {
		perRun := 1.0
		if subquery.Root.Free().Intersects(available) {
			perRun = rows
		}
		inputs = append(inputs, t.subquery(subquery, times(runs, perRun)))
	}
	return inputs
}

// repeats returns how often input i runs in one run of n.
func (t *translation) repeats(n *algebra.Node, i int) float64 {
	if i != 1 {
		return 1
	}
	if _, ok := n.Op.(*algebra.Recursive); ok {
		return (t.estimator.Rows(n) - t.estimator.Rows(n.Inputs[0])) / max(1, t.estimator.Rows(n.Inputs[1]))
	}
	if n.Lateral() {
		return t.estimator.Rows(n.Inputs[0])
	}
	return 1
}

// times multiplies a count of runs, which is never below one.
func times(runs, factor float64) float64 { return min(runs*max(1, factor), cost.MaxRows) }

func (t *translation) subquery(s *algebra.Subquery, runs float64) *search.Node {
	label := api.Label{Op: "apply", Detail: string(s.Kind) + ", run for each row"}
	if s.Root.Free().Empty() {
		label, runs = api.Label{Op: "subquery", Detail: string(s.Kind) + ", run once"}, 1
	}
	input := t.node(s.Root, bitset.Of(s.Columns...), runs)
	out := input.Output
	if s.Kind == algebra.ExistsSubquery || s.Kind == algebra.ScalarSubquery || s.Kind == algebra.RowSubquery {
		out.Rows = min(out.Rows, 1)
	}
	way := search.Way{Method: cost.Streaming, Demand: cost.Stream(out.Rows, 1, out)}
	node := &search.Node{Inputs: []*search.Node{input}, Output: out, Ways: []search.Way{way}, Stays: input.Stays}
	return t.add(node, origin{role: nesting, node: s.Root, label: label})
}

func (t *translation) stage(s algebra.Stage, tree *algebra.Node) *search.Node {
	input := t.node(tree, bitset.Of(s.Columns...), 1)
	way := search.Way{Method: cost.Materialize, Demand: cost.Store(input.Output)}
	node := &search.Node{Inputs: []*search.Node{input}, Output: input.Output, Ways: []search.Way{way}, Stays: true, Shared: true}
	return t.add(node, origin{role: staging, node: tree, label: api.Label{Op: "stage", Alias: s.Name}, stage: s.ID})
}
