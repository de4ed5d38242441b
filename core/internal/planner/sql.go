package planner

import (
	"encoding/binary"
	"slices"

	"github.com/planfront/planfront/core/internal/algebra"
	"github.com/planfront/planfront/core/internal/emit"
	"github.com/planfront/planfront/core/internal/plan"
)

// sqlWriter turns plans into statements.
type sqlWriter struct {
	*translation
	// written holds the statement of each join order, which many plans share.
	written map[string]string
	// stageTrees holds the stages that the current plan has reached.
	stageTrees map[algebra.StageID]*algebra.Node
}

func newSQLWriter(t *translation) *sqlWriter {
	return &sqlWriter{translation: t, written: map[string]string{}, stageTrees: map[algebra.StageID]*algebra.Node{}}
}

func (w *sqlWriter) sql(root *plan.Node) string {
	shape := appendShape(nil, root, map[*plan.Node]bool{})
	text, known := w.written[string(shape)]
	if !known {
		text = emit.SQL(w.query, w.whole(root))
		w.written[string(shape)] = text
	}
	return text
}

// appendShape lists a plan's operators, parents first, which fixes its join order.
func appendShape(shape []byte, n *plan.Node, seenStages map[*plan.Node]bool) []byte {
	if n.Shared {
		if seenStages[n] {
			return shape
		}
		seenStages[n] = true
	}
	shape = binary.AppendUvarint(shape, uint64(n.Operator))
	for _, input := range n.Inputs {
		shape = appendShape(shape, input, seenStages)
	}
	return shape
}

// whole returns the query's tree in the plan's join order.
func (w *sqlWriter) whole(root *plan.Node) *algebra.Node {
	clear(w.stageTrees)
	body := w.tree(root)
	with, ok := w.query.Root.Op.(*algebra.With)
	if !ok {
		return body
	}
	inputs := slices.Clone(w.query.Root.Inputs)
	for i, stage := range with.Stages {
		if tree, read := w.stageTrees[stage.ID]; read {
			inputs[i] = tree
		}
	}
	inputs[len(with.Stages)] = body
	return algebra.New(with, inputs...)
}

func (w *sqlWriter) tree(n *plan.Node) *algebra.Node {
	o := &w.origins[n.Operator]
	if o.role == staging && w.stageTrees[o.stage] != nil {
		return nil
	}
	inputs := make([]*algebra.Node, len(n.Inputs))
	for i, input := range n.Inputs {
		inputs[i] = w.tree(input)
	}
	switch o.role {
	case joining:
		return algebra.New(o.block.join(n.Tables, n.LeftTables), inputs...)
	case nesting:
		return inputs[0]
	case staging:
		w.stageTrees[o.stage] = inputs[0]
		return nil
	case reading:
		return o.node
	}
	own, subqueries := len(o.node.Inputs), o.node.Subqueries()
	reordered := o.node.MapSubqueries(func(s *algebra.Subquery) *algebra.Node { return inputs[own+slices.Index(subqueries, s)] })
	return reordered.WithInputs(inputs[:own]...)
}
