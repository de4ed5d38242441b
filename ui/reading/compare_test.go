package reading

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/public/examples"
)

func scan(table, site string, bytes float64) *api.Node {
	return &api.Node{Label: api.Label{Op: "scan", Table: table, Alias: table}, Method: "table scan", Site: site, Bytes: bytes}
}

func join(site, method string, inputs ...*api.Node) *api.Node {
	return &api.Node{Label: api.Label{Op: "join", Kind: "inner"}, Method: method, Site: site, Bytes: 10, Inputs: inputs}
}

func named(name string, tree *api.Node, reducers ...string) Side {
	return Side{name, NewPlan(api.Plan{Tree: tree, Reducers: reducers}, &api.Result{Client: "eu"})}
}

func said(d Difference) map[string]string {
	lines := map[string]string{}
	for _, aspect := range d.Aspects {
		if len(aspect.Lines) > 0 {
			lines[aspect.Name] = strings.Join(aspect.Lines, " ")
		}
	}
	return lines
}

func TestAWorkedComparison(t *testing.T) {
	one := named("One", join("eu", "hash", join("us", "hash", scan("a", "us", 50), scan("b", "eu", 70)), scan("c", "eu", 90)))
	two := named("Two", join("eu", "nested loop", scan("a", "eu", 50), join("eu", "hash", scan("b", "eu", 70), scan("c", "eu", 90))), "limit-early")
	d := Compare(one, two)
	equal(t, "words", said(d), map[string]string{
		"Join order": "Only One joins a with b at us. Only Two joins b with c at eu.",
		"Sites":      "The scan of a moves from us to eu.",
		"Reducers":   "Only Two uses “limit early”.",
		"Operators":  "The join of (a, b, c) changes from hash to nested loop.",
		"Transfers":  "From eu to us: 0 B instead of 70 B. From us to eu: 0 B instead of 10 B.",
	})
	equal(t, "flags before", d.Before, map[int]draw.Flags{0: {Operator: "Other method"}, 1: {Operator: "Other join order"}, 2: {Operator: "Other site"}})
	equal(t, "flags after", d.After, map[int]draw.Flags{0: {Operator: "Other method"}, 1: {Operator: "Other site"}, 2: {Operator: "Other join order"}})

	ab, ba := join("eu", "hash", scan("a", "eu", 1), scan("b", "eu", 1)), join("eu", "hash", scan("b", "eu", 1), scan("a", "eu", 1))
	equal(t, "swapped inputs", said(Compare(named("One", ab), named("Two", ba))), map[string]string{"Operators": "The join of (b, a) swaps its inputs."})
}

func TestCostliestOperatorAndTransfer(t *testing.T) {
	tree := join("eu", "hash", scan("a", "us", 30), scan("b", "eu", 900), scan("c", "asia", 90))
	tree.Inputs[0].End, tree.Inputs[1].End, tree.Inputs[2].End, tree.Start, tree.End = 5, 1, 2, 5, 7
	p := named("", tree)
	equal(t, "flags", p.Flags(), map[int]draw.Flags{1: {Operator: "Costliest: 50% of time"}, 3: {Transfer: "largest"}})
	equal(t, "shares", []string{p.Time(0), p.TimeShare(0), p.ByteShare(3)}, []string{"2 s", "20%", "75%"})
	equal(t, "a plan without transfers", named("", scan("a", "eu", 1)).Largest, -1)
}

// joinedSets reads the joins off a plan of a query with inner joins alone: a semijoin reducer's stage and keys add no table.
func joinedSets(root *api.Node) map[string]bool {
	sets, stages := map[string]bool{}, map[string]*api.Node{}
	for _, n := range draw.Nodes(api.Plan{Tree: root}, &api.Result{}) {
		if n.Op == "stage" {
			stages[n.ID] = n.Node
		}
	}
	var below func(n *api.Node) []string
	below = func(n *api.Node) []string {
		switch {
		case n.Op == "ref":
			return below(stages[n.ID])
		case n.Op == "scan":
			return []string{n.Alias}
		case n.Kind != "inner":
			return below(n.Inputs[0])
		}
		aliases := slices.Sorted(slices.Values(slices.Concat(below(n.Inputs[0]), below(n.Inputs[1]))))
		sets[strings.Join(aliases, " ")] = true
		return aliases
	}
	below(root)
	return sets
}

func TestEveryPairOfTheExamplesPlans(t *testing.T) {
	scenarios, err := examples.All()
	if err != nil {
		t.Fatal(err)
	}
	for i, scenario := range scenarios[:3] {
		result, err := core.Optimize(t.Context(), scenario, core.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, a := range draw.Choices(result) {
			for _, b := range draw.Choices(result) {
				d := checkPair(t, Side{"A", NewPlan(a, result)}, Side{"B", NewPlan(b, result)}, result)
				if _, differs := said(d)["Join order"]; i == 0 && differs == maps.Equal(joinedSets(a.Tree), joinedSets(b.Tree)) {
					t.Errorf("%v for\n%s%s", said(d), draw.Text(a, result), draw.Text(b, result))
				}
			}
		}
	}
}

func checkPair(t *testing.T, a, b Side, result *api.Result) Difference {
	t.Helper()
	d, textA, textB := Compare(a, b), draw.Text(a.Plan.Plan, result), draw.Text(b.Plan.Plan, result)
	if same := textA == textB; same != (len(said(d)) == 0) || same != (len(d.Before)+len(d.After) == 0) {
		t.Errorf("%v and flags %v, %v for\n%s%s", said(d), d.Before, d.After, textA, textB)
	}
	equal(t, "unflagged operators", len(a.Nodes)-len(d.Before), len(b.Nodes)-len(d.After))
	return d
}
