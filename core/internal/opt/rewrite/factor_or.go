package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// factorOr takes what all terms of an OR require out of it, where it may serve as a join key.
//
// Identity: (p and q) or (p and r) = p and (q or r).
// Precondition: no term is volatile, and p cannot fail if it overtakes a condition of the first term.
//
//	(a.k = b.k and a.x = 1) or (a.k = b.k and b.y = 2)   -- a.k = b.k and (a.x = 1 or b.y = 2)
//	(y <> 0 and x / y > 1) or (y > 5 and x / y > 1)      -- stays, or the division loses its guard
var factorOr = rule{"factor-or", bottomUp(func(r *rewriter, n *algebra.Node) *algebra.Node { return mapOrs(n, r.factor) })}

func (r *rewriter) factor(terms []*algebra.Expr) *algebra.Expr {
	shared := terms[0].Conjuncts()
	for i := 1; i < len(terms) && len(shared) > 0; i++ {
		shared = passing(shared, setOf(terms[i].Conjuncts()).has)
	}
	isShared, overtakes := among(shared), false
	common := passing(terms[0].Conjuncts(), func(e *algebra.Expr) bool {
		// What leads the first term is tested for every row anyway.
		moves := isShared(e) && (!overtakes || !r.mayFailToEvaluate(e))
		overtakes = overtakes || !moves
		return moves
	})
	if len(common) == 0 || slices.ContainsFunc(terms, isVolatile) {
		return nil
	}
	r.because("Every term of the OR requires %s.", algebra.AllOf(common...))
	rests, factored := make([]*algebra.Expr, len(terms)), setOf(common)
	for i, term := range terms {
		_, rest := partition(term.Conjuncts(), factored.has)
		if len(rest) == 0 {
			return algebra.AllOf(common...)
		}
		rests[i] = algebra.AllOf(rest...)
	}
	return algebra.AllOf(append(common, algebra.AnyOf(rests...))...)
}
