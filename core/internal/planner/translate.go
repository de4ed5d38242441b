package planner

import (
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/estimate"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
	"github.com/planfront/planfront/core/internal/opt/search"
	"github.com/planfront/planfront/core/internal/sql/unparse"
)

// constraints are what a plan must keep to, beyond the links.
type constraints struct {
	residencies []residency
	readOnly    bool
}

// translation is a query as a search problem, with the way back.
type translation struct {
	constraints
	query   *algebra.Query
	network *catalog.Network
	problem *search.Problem
	// origins is indexed by the ID of the problem's nodes.
	origins []origin
	// variant is the tree being translated, and afterwards the query's own.
	*variant
	// scans are those of the query's own tree.
	scans     []*algebra.Scan
	baselines []baseline
	// otherCopies are the query's own tree with other choices of the copies that it reads twice.
	otherCopies []*search.Node
	// joinIndexes are those that the scenario declares.
	joinIndexes []*rewrite.JoinIndex
	// staged is set when plans are to have stages, and aliases are then those that stages can count.
	staged  bool
	aliases map[string]bool
}

// variant is the query's own tree or an alternative to it.
type variant struct {
	// reducers names what made the alternative.
	reducers    []string
	estimator   *estimate.Estimator
	confinement *confinement
	stages      map[algebra.CTEID]*search.Node
	// uses are the joins that go through a join index.
	uses   []rewrite.IndexUse
	copies copies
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
	stage algebra.CTE
	of    *variant
	// firstRowOnly is set on an uncorrelated EXISTS, and partlyFiltered on a scan whose other conditions come later.
	firstRowOnly, partlyFiltered bool
}

func translate(q *algebra.Query, estimator *estimate.Estimator, network *catalog.Network, c constraints) (*translation, error) {
	t := &translation{constraints: c, query: q, network: network, scans: q.Root.Scans()}
	t.problem = &search.Problem{Model: cost.NewModel(network), Coordinated: c.readOnly}
	if err := t.rankSites(); err != nil {
		return nil, err
	}
	roots := t.trees(q.Root, variant{estimator: estimator})
	t.problem.Root, t.otherCopies, t.variant = roots[0], roots[1:], t.origins[roots[0].ID].of
	return t, nil
}

// addAlternatives adds the query's reductions to the problem.
func (t *translation) addAlternatives(known []api.KnownRows) {
	own := t.variant
	for _, alternative := range rewrite.Reductions(t.query, own.estimator.Rows) {
		q := *t.query
		q.Root = alternative.Root
		// An alternative may lack a table that known_rows names.
		if estimator, err := estimate.New(&q, known); err == nil {
			t.problem.Alternatives = append(t.problem.Alternatives, t.trees(q.Root, variant{reducers: alternative.Rules, estimator: estimator})...)
		}
	}
	t.variant = own
}

func (t *translation) tree(root *algebra.Node, v *variant) *search.Node {
	t.variant, v.confinement, v.stages = v, confine(t.query, root, append(v.indexResidencies(), t.residencies...)), map[algebra.CTEID]*search.Node{}
	if with, ok := root.Op.(*algebra.With); ok {
		for i, stage := range with.CTEs {
			t.stages[stage.ID] = t.stage(stage, root.Inputs[i])
		}
		root = root.Inputs[len(with.CTEs)]
	}
	return t.node(root, t.query.OutputSet(), 1)
}

func (t *translation) add(n *search.Node, needed algebra.ColumnSet, o origin) *search.Node {
	o.of, n.Confined = t.variant, t.confinement.of(needed)
	n.ID, t.origins = len(t.origins), append(t.origins, o)
	return n
}

func (t *translation) origin(n *search.Path) *origin { return &t.origins[n.Operator] }

// leastWidth keeps rows without columns, as under count(*), from travelling for free.
const leastWidth = 1

// node translates a tree that runs some number of times, and of which some columns are needed.
func (t *translation) node(n *algebra.Node, needed algebra.ColumnSet, runs float64) *search.Node {
	if runs > 1 && !n.Has(algebra.Volatile) && !n.Dependent() {
		runs = 1
	}
	out := cost.Flow{Rows: min(t.estimator.Rows(n), cost.MaxRows), Width: max(leastWidth, t.estimator.Width(needed)), Runs: runs}
	if s, ok := asScan(n); ok && !n.Dependent() {
		return t.scan(s, needed, out)
	} else if ok {
		return t.correlatedScan(s, needed, out)
	}
	if n.Reorderable() {
		return t.block(n, needed, out)
	}
	// Nothing crosses the network once per outer row, or per round of a recursion.
	node := &search.Node{Output: out, Inputs: t.inputs(n, needed, runs), Stays: n.Dependent(), AtClient: !pushable(n)}
	node.Implementations = []search.Implementation{t.way(n, node.Inputs, out)}
	switch op := n.Op.(type) {
	case *algebra.Ref:
		node.Inputs = []*search.Node{t.stages[op.CTE]}
	case *algebra.Limit:
		t.keepFirstRows(n, node)
	}
	label := unparse.Label(t.query, n)
	if n.Lateral() {
		label.Op = "apply"
	}
	return t.add(node, needed, origin{role: operating, node: n, label: label})
}

// pushable reports whether postgres_fdw can send the operator to a remote site.
func pushable(n *algebra.Node) bool {
	if len(n.Subqueries()) > 0 || n.Has(algebra.Volatile) {
		return false
	}
	switch op := n.Op.(type) {
	case *algebra.Filter, *algebra.Project, *algebra.Sort, *algebra.Limit:
		return true
	case *algebra.Aggregate:
		return op.Sets == nil
	}
	return false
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
	way := search.Implementation{Method: cost.Streaming, Demand: cost.Stream(out.Rows, 1, out)}
	node := &search.Node{Inputs: []*search.Node{input}, Output: out, Implementations: []search.Implementation{way}, Stays: s.Root.Dependent(), AtClient: true}
	firstRowOnly := s.Kind == algebra.ExistsSubquery && !node.Stays
	return t.add(node, bitset.Of(s.Columns...), origin{role: nesting, node: s.Root, label: label, firstRowOnly: firstRowOnly})
}

func (t *translation) stage(s algebra.CTE, tree *algebra.Node) *search.Node {
	input := t.node(tree, bitset.Of(s.Columns...), 1)
	way := search.Implementation{Method: cost.Materialize, Demand: cost.Store(input.Output)}
	node := &search.Node{Inputs: []*search.Node{input}, Output: input.Output, Implementations: []search.Implementation{way}, Stays: true, Shared: true, AtClient: true}
	return t.add(node, bitset.Of(s.Columns...), origin{role: staging, node: tree, label: api.Label{Op: "stage", Alias: s.Name}, stage: s})
}
