package bind

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// stage is a CTE that depends on nothing around it. Its readers are bound as
// Refs, because only the whole query shows whether there is more than one.
type stage struct {
	algebra.CTE
	tree *algebra.Node
	// forced stages are computed apart even for one reader.
	forced bool
	reads  int
}

func (s *stage) shared() bool { return s.reads > 1 || s.reads == 1 && s.forced }

// withStages inlines the stages that are read once, and puts the rest above the body.
func (b *binder) withStages(body *algebra.Node) *algebra.Node {
	if len(b.stages) == 0 {
		return body
	}
	b.countReads(body)
	for _, s := range slices.Backward(b.stages) {
		if s.reads > 0 {
			b.countReads(s.tree)
		}
	}
	with := algebra.New(&algebra.With{})
	for _, s := range b.stages {
		if op := with.Op.(*algebra.With); s.shared() {
			op.CTEs, with.Inputs = append(op.CTEs, s.CTE), append(with.Inputs, b.inlineStages(s.tree))
		}
	}
	if body = b.inlineStages(body); len(with.Inputs) == 0 {
		return body
	}
	with.Inputs = append(with.Inputs, body)
	return with
}

func (b *binder) countReads(tree *algebra.Node) {
	for n := range tree.Walk() {
		if ref, ok := n.Op.(*algebra.Ref); ok {
			b.stages[ref.CTE].reads++
		}
	}
}

func (b *binder) inlineStages(n *algebra.Node) *algebra.Node {
	ref, ok := n.Op.(*algebra.Ref)
	if !ok || b.stages[ref.CTE].shared() {
		return n.MapChildren(b.inlineStages)
	}
	renamed := map[algebra.ColumnID]algebra.ColumnID{}
	for i, source := range ref.Sources {
		renamed[source], b.q.Columns[ref.Columns[i]] = ref.Columns[i], b.q.Columns[source]
	}
	return b.inlineStages(b.stages[ref.CTE].tree.Rename(renamed))
}
