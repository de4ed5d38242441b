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
	return &node
}

func (w *treeWriter) describe(n *plan.Node) api.Node {
	o := &w.origins[n.Operator]
	node := api.Node{
		Label: o.label, Method: string(n.Method), Index: n.Index, Site: w.siteName(n.Site),
		Rows: n.Output.TotalRows(), Bytes: n.Output.TotalBytes(),
	}
	switch {
	case o.role == joining:
		node.Label = emit.Label(w.query, algebra.New(o.block.join(n.Tables, n.LeftTables)))
		node.Estimate = o.block.estimates.Basis(n.Tables)
	case n.Method == cost.TopN:
		node.Estimate = "the limit above"
	default:
		node.Estimate = w.estimator.Basis(o.node)
	}
	if n.Output.Runs > 1 {
		node.Estimate += fmt.Sprintf("; the total of %.4g runs", n.Output.Runs)
	}
	return node
}
