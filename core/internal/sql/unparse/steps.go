package unparse

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
)

// Rewrites returns the query as written and each step from there, for display.
func Rewrites(q *algebra.Query, written *algebra.Node, steps []rewrite.Firing) (*api.Operator, []api.Rewrite) {
	d := drafter{query: q, labels: map[algebra.Operator]api.Label{}}
	rewrites := make([]api.Rewrite, len(steps))
	for i, step := range steps {
		before, after := d.tree(step.Before), d.tree(step.After)
		markChanges(before, after)
		rewrites[i] = api.Rewrite{Rule: step.Rule, Reason: step.Reason(forPeople(q).text), Before: before, After: after}
	}
	return d.tree(written), rewrites
}

// longestDetail keeps a list of thousands of terms from being repeated in every tree of a result. The SQL has them all.
const longestDetail = 10_000

// Shortened returns the label with a detail that is short enough to show.
func Shortened(label api.Label) api.Label {
	if len(label.Detail) > longestDetail {
		label.Detail = strings.ToValidUTF8(label.Detail[:longestDetail], "") + "…"
	}
	return label
}

// drafter labels each operator once, as most are shared by all steps.
type drafter struct {
	query  *algebra.Query
	labels map[algebra.Operator]api.Label
}

func (d drafter) tree(n *algebra.Node) *api.Operator {
	tree := &api.Operator{Label: d.label(n)}
	for _, input := range n.Inputs {
		tree.Inputs = append(tree.Inputs, d.tree(input))
	}
	for _, subquery := range n.Subqueries() {
		label := api.Label{Op: "apply", Detail: string(subquery.Kind) + ", run for each row"}
		if subquery.Root.Free().Empty() {
			label = api.Label{Op: "subquery", Detail: string(subquery.Kind) + ", run once"}
		}
		tree.Inputs = append(tree.Inputs, &api.Operator{Label: label, Inputs: []*api.Operator{d.tree(subquery.Root)}})
	}
	return tree
}

func (d drafter) label(n *algebra.Node) api.Label {
	label, known := d.labels[n.Op]
	if !known {
		label = Shortened(Label(d.query, n))
		if scan, ok := n.Op.(*algebra.Scan); ok && !scan.Table.Open {
			label.Detail = words(strconv.Itoa(len(scan.Columns)), "of", strconv.Itoa(len(scan.Table.Columns)), "columns", label.Detail)
		}
		d.labels[n.Op] = label
	}
	if n.Lateral() {
		label.Op = "apply"
	}
	return label
}

// place identifies an operator across a rewrite. Filters and projections can
// move without changing, so theirs includes what they sit on.
type place struct {
	label api.Label
	input string
}

// markChanges marks the operators of each tree that have no twin in the other.
func markChanges(before, after *api.Operator) {
	unmatched := map[place][]*api.Operator{}
	visit(before, func(at place, op *api.Operator) {
		op.Changed = true
		unmatched[at] = append(unmatched[at], op)
	})
	visit(after, func(at place, op *api.Operator) {
		twins := unmatched[at]
		if op.Changed = len(twins) == 0; !op.Changed {
			twins[0].Changed, unmatched[at] = false, twins[1:]
		}
	})
}

func visit(op *api.Operator, f func(place, *api.Operator)) {
	at := place{label: op.Label}
	if slices.Contains([]string{"filter", "project"}, op.Op) {
		at.input = op.Inputs[0].Op
	}
	f(at, op)
	for _, input := range op.Inputs {
		visit(input, f)
	}
}
