package rewrite

import "github.com/planfront/planfront/core/internal/opt/algebra"

// semiToInner frees a semijoin's inputs to swap and regroup, when no row can match twice.
//
// Identity: A semi join B = A join B, on the columns of A.
// Precondition: the conditions fix a key of B.
//
//	exists (select from parent p where p.id = c.fk)   -- join parent p on p.id = c.fk
//	exists (select from child c where c.fk = p.id)    -- stays a semijoin
var semiToInner = rule{"semi-to-inner", bottomUp(func(r *rewriter, n *algebra.Node) *algebra.Node {
	conditions := conditionsOf(n)
	if joinKind(n) != algebra.Semi || len(conditions) == 0 || !r.matchesOnce(n.Inputs[1], conditions) {
		return n
	}
	r.because("%s matches at most one row, so a plain join adds no duplicates.", algebra.AllOf(conditions...))
	return join(algebra.Inner, n.Inputs[0], n.Inputs[1], conditions...)
})}
