package opt_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/physical"
	"github.com/planfront/planfront/core/internal/scenario"
	"github.com/planfront/planfront/e2e/sql/generate"
)

func front(t *testing.T, s api.Scenario) (*opt.Front, error) {
	loaded, err := scenario.Load(t.Context(), s, api.DefaultLimits(), nil)
	if err != nil {
		t.Fatal(err)
	}
	query, _, err := loaded.Bind(s.SQL)
	if err != nil {
		return nil, err
	}
	problem, err := opt.Prepare(t.Context(), opt.Input{Query: query, Network: &loaded.Network, Scenario: &s})
	if err != nil {
		return nil, err
	}
	return problem.Search(t.Context(), opt.Options{Limits: api.DefaultLimits()})
}

func outline(p *physical.Plan, n *physical.Node, indent string) string {
	var columns []string
	for id := range n.Columns.All() {
		columns = append(columns, p.Query.Columns[id].Name+" "+p.Query.Columns[id].Type.Declaration())
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s%s at %s: %s\n", indent, strings.TrimPrefix(fmt.Sprintf("%T", n.Op), "*physical."), p.Network.Sites[n.Site].Name, strings.Join(columns, ", "))
	for _, input := range n.Inputs {
		text.WriteString(outline(p, input, indent+"  "))
	}
	return text.String()
}

func TestASemijoinIsSpelledOut(t *testing.T) {
	found, err := front(t, api.Scenario{
		SQL:    "select c.notes, o.total from customer c join orders o on o.customer_id = c.id",
		Schema: "create table customer (id int primary key, notes text); create table orders (customer_id int, total numeric(8, 2))",
		Tables: []api.Table{
			{Name: "customer", Rows: new(100.0), Sites: []string{"eu"}, Columns: []api.Column{{Name: "notes", Width: new(1000.0)}}},
			{Name: "orders", Rows: new(1e7), Sites: []string{"us"}, Columns: []api.Column{{Name: "customer_id", Distinct: new(1e6)}}},
		},
		Objectives: []api.Objective{api.Network},
	})
	if err != nil {
		t.Fatal(err)
	}
	const want = `Relational at eu: notes text, total numeric(8,2)
  Ref at eu: id int4, notes text
    Materialize at eu: id int4, notes text
      Scan at eu: id int4, notes text
  Exchange at eu: customer_id int4, total numeric(8,2)
    Semijoin at us: customer_id int4, total numeric(8,2)
      Scan at us: customer_id int4, total numeric(8,2)
      Exchange at us: id int4
        Keys at eu: id int4
          Ref at eu: id int4
            Materialize at eu: id int4, notes text
              Scan at eu: id int4, notes text
`
	if plan := found.Plans[0]; outline(plan, plan.Root, "") != want {
		t.Errorf("got\n%s", outline(plan, plan.Root, ""))
	}
}

// audit works a plan's cost out again from its nodes alone.
type audit struct {
	t *testing.T
	// ends holds the time at which each node is done.
	ends  map[*physical.Node]float64
	bytes float64
}

func (a *audit) end(n *physical.Node) float64 {
	if end, known := a.ends[n]; known {
		return end
	}
	if !n.Columns.SubsetOf(n.Logical.Output()) {
		a.t.Errorf("a %T hands on columns that it lacks", n.Op)
	}
	if n.Crosses() {
		a.bytes += n.Output.TotalBytes()
	}
	start := 0.0
	if op, ok := n.Op.(*physical.Materialize); ok && op.After != nil {
		start = a.end(op.After)
	}
	for i, input := range n.Inputs {
		start = max(start, a.end(input))
		if n.Crosses() == (input.Site == n.Site) {
			a.t.Errorf("a %T at site %d reads from site %d", n.Op, n.Site, input.Site)
		}
		if n.Relational() != nil && i < len(n.Logical.Inputs) && !n.Logical.Needs(i, n.Columns).SubsetOf(input.Columns) {
			a.t.Errorf("a %T lacks columns of its input", n.Relational())
		}
	}
	a.ends[n] = start + n.Seconds
	return a.ends[n]
}

func TestPlansStandAlone(t *testing.T) {
	const queries = 150
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(a, b) }
	reduced := 0
	for seed := range uint64(queries) {
		random := rand.New(rand.NewPCG(seed, 3))
		s := generate.Scenario(generate.New(seed).SQL, generate.Placement(random, 0.2), random)
		found, err := front(t, s)
		if err != nil {
			continue // a few generated queries are invalid
		}
		for _, plan := range found.Plans {
			a := &audit{t: t, ends: map[*physical.Node]float64{}}
			latency := a.end(plan.Root)
			if plan.Root.Site != plan.Network.Client || !near(latency, plan.Cost[cost.Latency]) || !near(a.bytes, plan.Cost[cost.Network]) || t.Failed() {
				t.Fatalf("seed %d: the nodes take %g s and %g bytes, and the plan costs %v:\n%s", seed, latency, a.bytes, plan.Cost, outline(plan, plan.Root, ""))
			}
			if slices.Contains(plan.Reducers, api.SemijoinReducer) {
				reduced++
			}
		}
	}
	if reduced < 10 {
		t.Errorf("only %d plans have a semijoin", reduced)
	}
}
