package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// joinToLateral moves a left join's conditions into its right input when they
// hold a subquery that reads both sides. From there it can be unnested.
//
// Identity: A left join B on p = A left join lateral filter(p, B) on true.
// Precondition: neither p nor B is volatile or may fail.
//
//	a left join b on exists (select from c where c.a = a.id and c.b = b.id)
//	-- a left join lateral (select * from b where exists (...)) on true
//	the same with random() < 0.5 in the subquery   -- stays
var joinToLateral = rule{"join-to-lateral", bottomUp(func(r *rewriter, n *algebra.Node) *algebra.Node {
	if joinKind(n) != algebra.Left || len(n.Subqueries()) == 0 {
		return n
	}
	left, right, conditions := n.Inputs[0], n.Inputs[1], conditionsOf(n)
	readsBoth := func(e *algebra.Expr) bool {
		return e.Kind == algebra.Nested && reading(left.Output())(e) && reading(right.Output())(e)
	}
	on := algebra.AllOf(conditions...)
	if !on.Contains(readsBoth) || isVolatile(on) || r.mayFailToEvaluate(on) || right.Has(algebra.Volatile) || r.mayFail(right) {
		return n
	}
	r.because("The subquery in %s reads both sides of an outer join, so it moves into the optional side.", on)
	return join(algebra.Left, left, algebra.Where(right, slices.Clone(conditions)...))
})}
