package bind

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// closedCTE is one that depends on nothing around it. Its readers are bound as
// Refs, because only the whole query shows whether there is more than one.
type closedCTE struct {
	algebra.CTE
	tree *algebra.Node
	// forced CTEs are computed apart even for one reader.
	forced bool
	reads  int
}

func (s *closedCTE) shared() bool { return s.reads > 1 || s.reads == 1 && s.forced }

// withCTEs inlines the CTEs that are read once, and puts the rest above the body.
func (b *binder) withCTEs(body *algebra.Node) *algebra.Node {
	if len(b.closed) == 0 {
		return body
	}
	b.countReads(body)
	for _, s := range slices.Backward(b.closed) {
		if s.reads > 0 {
			b.countReads(s.tree)
		}
	}
	with, trees := &algebra.With{}, []*algebra.Node(nil)
	for _, s := range b.closed {
		if s.shared() {
			with.CTEs, trees = append(with.CTEs, s.CTE), append(trees, b.inlineCTEs(s.tree))
		}
	}
	return with.Over(trees, b.inlineCTEs(body))
}

func (b *binder) countReads(tree *algebra.Node) {
	for n := range tree.Walk() {
		if ref, ok := n.Op.(*algebra.Ref); ok {
			b.closed[ref.CTE].reads++
		}
	}
}

func (b *binder) inlineCTEs(n *algebra.Node) *algebra.Node {
	ref, ok := n.Op.(*algebra.Ref)
	if !ok || b.closed[ref.CTE].shared() {
		return n.MapChildren(b.inlineCTEs)
	}
	renamed := map[algebra.ColumnID]algebra.ColumnID{}
	for i, source := range ref.Sources {
		renamed[source], b.q.Columns[ref.Columns[i]] = ref.Columns[i], b.q.Columns[source]
	}
	return b.inlineCTEs(b.closed[ref.CTE].tree.Rename(renamed))
}
