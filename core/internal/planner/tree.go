package planner

import (
	"fmt"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/algebra"
	"github.com/planfront/planfront/core/internal/cost"
	"github.com/planfront/planfront/core/internal/emit"
	"github.com/planfront/planfront/core/internal/plan"
)

// treeWriter turns plans into the trees of a result.
type treeWriter struct {
	*translation
	// described saves labelling a node again, as the plans of a front share most of theirs.
	described map[*plan.Node]api.Node
	// shown holds the stages that the current tree has spelled out.
	shown map[*plan.Node]string
}

func newTreeWriter(t *translation) *treeWriter {
	return &treeWriter{translation: t, described: map[*plan.Node]api.Node{}, shown: map[*plan.Node]string{}}
}

func (w *treeWriter) tree(root *plan.Node) *api.Node {
	clear(w.shown)
	return w.node(root)
}

func (w *treeWriter) node(n *plan.Node) *api.Node {
	node, known := w.described[n]
	if !known {
		node = w.describe(n)
		w.described[n] = node
	}
	inputs := n.Inputs
	if len(inputs) == 1 && inputs[0].Shared {
		// The first reader of a stage stands for the stage itself, and later ones refer to it.
		stage := inputs[0]
		if node.ID = w.shown[stage]; node.ID != "" {
			return &node
		}
		node.ID = strconv.Itoa(len(w.shown) + 1)
		node.Op, node.Method, inputs, w.shown[stage] = "stage", string(stage.Method), stage.Inputs, node.ID
	}
	for _, input := range inputs {
		node.Inputs = append(node.Inputs, w.node(input))
	}
	if n.Fetch != nil {
		w.spellFetch(n, node.Inputs)
	}
	return &node
}

// spellFetch puts one input of a join under a stage, and the other under a semijoin with that stage's keys.
func (w *treeWriter) spellFetch(n *plan.Node, inputs []*api.Node) {
	r := w.origin(n).block.reduction(n)
	kept := inputs[r.kept]
	w.shown[n] = strconv.Itoa(len(w.shown) + 1)
	ref := api.Node{
		Label: api.Label{Op: "ref", Alias: keptName}, ID: w.shown[n], Method: string(cost.Streaming),
		Site: w.siteName(n.Site), Rows: kept.Rows, Bytes: kept.Bytes, Estimate: kept.Estimate,
	}
	stored := ref
	stored.Op, stored.Method, stored.Inputs = "stage", string(cost.Materialize), []*api.Node{kept}
	keys := &api.Node{
		Label: emit.Label(w.query, algebra.New(&algebra.Aggregate{Keys: r.keys})), Method: string(cost.Hash), Site: ref.Site,
		Rows: n.Fetch.Keys.Rows, Bytes: n.Fetch.Keys.TotalBytes(), Estimate: "the distinct values of the join's keys", Inputs: []*api.Node{&ref},
	}
	if r.kept == 1 {
		// A stage is spelled out where the tree first meets it.
		keys.Inputs[0], inputs[1] = &stored, &ref
	} else {
		inputs[0] = &stored
	}
	inputs[n.Fetch.Input] = &api.Node{
		Label: emit.Label(w.query, algebra.New(&algebra.Join{Kind: algebra.Semi, Conditions: r.equalities})), Method: string(n.Fetch.Method),
		Site: w.siteName(n.Fetch.Site), Rows: n.Fetch.Matches.Rows, Bytes: n.Fetch.Matches.TotalBytes(),
		Estimate: "the share of rows that find their key", Inputs: []*api.Node{inputs[n.Fetch.Input], keys},
	}
}

func (w *treeWriter) describe(n *plan.Node) api.Node {
	o := w.origin(n)
	node := api.Node{
		Label: o.label, Method: string(n.Method), Index: n.Index, Site: w.siteName(n.Site),
		Rows: n.Output.TotalRows(), Bytes: n.Output.TotalBytes(),
	}
	predicted, replaced := 0.0, false
	switch {
	case o.role == joining:
		node.Label = emit.Label(w.query, algebra.New(o.block.join(n.Tables, n.LeftTables)))
		node.Estimate = o.block.estimates.Basis(n.Tables)
		predicted, replaced = o.block.estimates.Predicted(n.Tables)
	case n.Method == cost.TopN:
		node.Estimate = "the limit above"
	default:
		node.Estimate = o.of.estimator.Basis(o.node)
		predicted, replaced = o.of.estimator.Predicted(o.node)
	}
	if replaced {
		node.Predicted = new(predicted * n.Output.Runs)
	}
	if n.Output.Runs > 1 {
		node.Estimate += fmt.Sprintf("; the total of %.4g runs", n.Output.Runs)
	}
	return node
}
