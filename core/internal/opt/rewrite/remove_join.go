package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// removeJoin drops a join that keeps each row once and adds nothing that is read, as wide views leave them.
//
// Identity: A left join B = A, on the columns of A; so too for a mark or single join.
// Precondition: nothing reads what the join adds, none of it is volatile, and a left join's conditions fix a key
// of B.
//
//	select a.x from a left join b on b.id = a.k   -- reads only a, if id is a key of b
//	select a.x from a left join b on b.k = a.k    -- stays: it may repeat rows
var removeJoin = rule{"remove-join", withNeeds(func(r *rewriter, n *algebra.Node, needed algebra.ColumnSet) *algebra.Node {
	kind := joinKind(n)
	if kind != algebra.Left && kind != algebra.Mark && kind != algebra.Single {
		return n
	}
	left, right := n.Inputs[0], n.Inputs[1]
	if needed.Intersects(n.Output().Without(left.Output())) || right.Has(algebra.Volatile) || slices.ContainsFunc(n.Exprs(), isVolatile) {
		return n
	}
	if kind == algebra.Left && !r.matchesOnce(right, conditionsOf(n)) {
		return n
	}
	r.because("The join on %s keeps every row once, and nothing reads what it adds.", algebra.AllOf(n.Exprs()...))
	return left
})}
