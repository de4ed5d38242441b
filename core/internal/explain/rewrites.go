package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
	"github.com/planfront/planfront/core/internal/sql/unparse"
)

// Rewrites returns the query as written and each firing from there, for display.
func Rewrites(q *algebra.Query, written *algebra.Node, firings []rewrite.Firing) (*api.Operator, []api.Rewrite) {
	d := logicalWriter{query: q, labels: map[algebra.Operator]api.Label{}}
	rewrites := make([]api.Rewrite, len(firings))
	for i, firing := range firings {
		before, after := d.tree(firing.Before), d.tree(firing.After)
		markChanges(before, after)
		rewrites[i] = api.Rewrite{Rule: firing.Rule, Reason: firing.Reason(func(e *algebra.Expr) string { return unparse.Expr(q, e) }), Before: before, After: after}
	}
	return d.tree(written), rewrites
}

// logicalWriter labels each operator once, as most are shared by all firings.
type logicalWriter struct {
	query  *algebra.Query
	labels map[algebra.Operator]api.Label
}

func (d logicalWriter) tree(n *algebra.Node) *api.Operator {
	tree := &api.Operator{Label: d.label(n)}
	for _, input := range n.Inputs {
		tree.Inputs = append(tree.Inputs, d.tree(input))
	}
	for _, subquery := range n.Subqueries() {
		label := subqueryLabel(subquery.Kind, subquery.Root)
		tree.Inputs = append(tree.Inputs, &api.Operator{Label: label, Inputs: []*api.Operator{d.tree(subquery.Root)}})
	}
	return tree
}

func (d logicalWriter) label(n *algebra.Node) api.Label {
	label, known := d.labels[n.Op]
	if !known {
		label = shortened(unparse.Label(d.query, n))
		if scan, ok := n.Op.(*algebra.Scan); ok && !scan.Table.Open {
			label.Detail = strings.TrimSpace(fmt.Sprintf("%d of %d columns %s", len(scan.Columns), len(scan.Table.Columns), label.Detail))
		}
		d.labels[n.Op] = label
	}
	if n.Applies() {
		label.Op = "apply"
	}
	return label
}

// position identifies an operator across a rewrite. Filters and projections can
// move without changing, so theirs includes what they sit on.
type position struct {
	label api.Label
	input string
}

// markChanges marks the operators of each tree that have no match in the other.
func markChanges(before, after *api.Operator) {
	unmatched := map[position][]*api.Operator{}
	visit(before, func(at position, op *api.Operator) {
		op.Changed = true
		unmatched[at] = append(unmatched[at], op)
	})
	visit(after, func(at position, op *api.Operator) {
		matches := unmatched[at]
		op.Changed = len(matches) == 0
		if !op.Changed {
			matches[0].Changed, unmatched[at] = false, matches[1:]
		}
	})
}

func visit(op *api.Operator, f func(position, *api.Operator)) {
	at := position{label: op.Label}
	if slices.Contains([]string{"filter", "project"}, op.Op) {
		at.input = op.Inputs[0].Op
	}
	f(at, op)
	for _, input := range op.Inputs {
		visit(input, f)
	}
}
