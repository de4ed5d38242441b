package planner

import (
	"cmp"
	"context"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/estimate"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
	"github.com/planfront/planfront/core/internal/opt/search"
)

// Batch plans the statements of a workload one at a time, each for its least cost on one objective.
type Batch struct {
	Scenario  *api.Scenario
	Network   *catalog.Network
	Objective api.Objective
	// JoinIndexes are those that the scenario declares.
	JoinIndexes []*rewrite.JoinIndex
	// Budget and MaxBytes bound the search for each statement.
	Budget, MaxBytes int64
	// Spend hears of the steps that each search took.
	Spend func(steps int64)
}

// Statement is the best plan of a query, or of a temporary table.
type Statement struct {
	// Cost is on the batch's objective.
	Cost float64

	translation *translation
	root        *search.Path
}

// Tree returns the plan for people.
func (s *Statement) Tree() *api.Node { return newTreeWriter(s.translation).tree(s.root) }

// SQL returns the plan as one query.
func (s *Statement) SQL() string {
	return (&sqlWriter{s.translation, map[string]string{}}).sql(s.root)
}

// Warnings names the guesses that the plan rests on.
func (s *Statement) Warnings() []string {
	return append(s.translation.warnings(), s.translation.estimator.Warnings()...)
}

// Site returns where the plan makes its rows.
func (s *Statement) Site() catalog.SiteID { return s.root.Site }

// Query plans a rewritten query, which may read temporary tables.
func (b *Batch) Query(ctx context.Context, q *algebra.Query, temporary map[*catalog.Table]estimate.Contents) (*Statement, error) {
	t, reducing, err := b.translate(q, b.Network, func(q *algebra.Query) *estimate.Estimator { return estimate.Over(q, temporary) })
	if err != nil {
		return nil, err
	}
	// The estimates for a way through a join index know nothing of temporary tables.
	if len(temporary) == 0 {
		t.joinIndexes = b.JoinIndexes
	}
	return b.search(ctx, t, t.addJoinIndexes(ctx, nil, reducing))
}

// Temporary is a query's result, kept in a table.
type Temporary struct {
	Statement
	// Table has a column for each of the query's outputs, and no name yet.
	Table *catalog.Table
	// Seconds is the time to write and analyze the table.
	Seconds float64
}

// Temporary plans keeping a rewritten query's result at a site. Partial says that
// its aggregates are finer than any query asks for, so that they are as confined as their inputs.
func (b *Batch) Temporary(ctx context.Context, q *algebra.Query, at catalog.SiteID, partial bool) (*Temporary, error) {
	network := *b.Network
	network.Client = at
	t, reducing, err := b.translate(q, &network, estimate.Filling)
	if err != nil {
		return nil, err
	}
	t.joinIndexes = b.JoinIndexes
	reducing = t.addJoinIndexes(ctx, nil, reducing)
	confined := t.confinement
	if partial {
		confined = &confinement{query: q, rules: t.residencies, sites: map[algebra.ColumnID]search.Sites{}}
		confined.visit(q.Root)
		for _, root := range append([]*search.Node{t.problem.Root}, t.problem.Alternatives...) {
			root.Confined = search.Both(root.Confined, confined.of(q.OutputSet()))
		}
	}
	statement, err := b.search(ctx, t, reducing)
	if err != nil {
		return nil, err
	}
	table := &catalog.Table{Rows: statement.root.Output.Rows, Sites: []catalog.SiteID{at}}
	for _, output := range q.Outputs {
		column := bitset.Of(output.Column)
		table.Columns = append(table.Columns, &catalog.Column{
			Name: output.Name, Type: q.Columns[output.Column].Type, Width: t.estimator.Width(column), StayIn: slices.Collect(confined.of(column).All()),
		})
	}
	aggregates := 0
	if partial {
		aggregates = len(q.Root.Defines())
	}
	var writing cost.Vector
	t.problem.Model.Run(&writing, new(cost.Temporary(statement.root.Output, len(table.Columns), aggregates)), 1, at)
	statement.Cost += cost.Named(writing).Of(b.Objective)
	return &Temporary{Statement: *statement, Table: table, Seconds: writing[cost.Latency]}, nil
}

// translate returns the problem of a query, with its reductions as alternatives if the search is to try reducers.
func (b *Batch) translate(q *algebra.Query, network *catalog.Network, estimator func(*algebra.Query) *estimate.Estimator) (_ *translation, reducing bool, _ error) {
	t, err := translate(q, estimator(q), network, constraints{residencies(q.Root), b.Scenario.Search.ReadOnly})
	if err != nil || len(t.problem.Sites) == 1 || b.Scenario.Search.Reducers != nil && !*b.Scenario.Search.Reducers {
		return t, false, err
	}
	own := t.variant
	for _, alternative := range rewrite.Reductions(q, own.estimator.Rows) {
		reduced := *q
		reduced.Root = alternative.Root
		t.problem.Alternatives = append(t.problem.Alternatives, t.trees(reduced.Root, variant{reducers: alternative.Rules, estimator: estimator(&reduced)})...)
	}
	t.variant = own
	return t, true, nil
}

// operatorSteps prices the rewriting, estimating and translating of one operator.
const operatorSteps = 3000

func (b *Batch) search(ctx context.Context, t *translation, reducing bool) (*Statement, error) {
	options := search.Options{
		Objectives: []api.Objective{b.Objective}, Method: api.Auto, Reducers: reducing, LeftDeep: b.Scenario.Search.LeftDeep,
		Bound: search.DefaultBound, Budget: b.Budget, MaxBytes: b.MaxBytes,
	}
	found, err := search.Run(ctx, t.problem, options)
	if err != nil {
		return nil, err
	}
	b.Spend(found.Report.Steps + operatorSteps*int64(len(t.origins)))
	if len(found.Plans) == 0 {
		return nil, cmp.Or(ctx.Err(), (&prepared{translation: t, scenario: b.Scenario}).impossible(ctx, found, options))
	}
	root := found.Plans[0]
	return &Statement{Cost: cost.Named(root.Cost(t.problem.Model)).Of(b.Objective), translation: t, root: root}, nil
}
