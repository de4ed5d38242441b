package rewrite

import (
	"github.com/planfront/planfront/core/internal/algebra"
)

// orToFilters filters each side of a join by what an OR across both requires of it.
// The OR itself stays.
//
//	(a.x = 1 and b.y = 2) or (a.x = 3 and b.y = 4)   -- adds a.x = 1 or a.x = 3, and the like for b
//	(a.x = 1 and b.y = 2) or b.y = 4                 -- adds nothing for a
var orToFilters = rule{"or-to-filters", bottomUp((*rewriter).filterByOr)}

func (r *rewriter) filterByOr(n *algebra.Node) *algebra.Node {
	kind := joinKind(n)
	if kind == "" || kind == algebra.Full {
		return n
	}
	for _, e := range conditionsOf(n) {
		if e.Kind != algebra.Or || isVolatile(e) {
			continue
		}
		left := n.Inputs[0]
		if kind == algebra.Inner || kind == algebra.Semi {
			left = r.filterInputs(left, e)
		}
		n = n.WithInputs(left, r.filterInputs(n.Inputs[1], e))
	}
	return n
}

// filterInputs descends through inner joins, and adds to each of their inputs what the OR requires of it.
func (r *rewriter) filterInputs(n *algebra.Node, or *algebra.Expr) *algebra.Node {
	if !or.Columns().Intersects(n.Output()) {
		return n
	}
	if joinKind(n) == algebra.Inner {
		return n.MapInputs(func(input *algebra.Node) *algebra.Node { return r.filterInputs(input, or) })
	}
	var required []*algebra.Expr
	for _, term := range disjuncts(or) {
		own, _ := partition(term.Conjuncts(), func(e *algebra.Expr) bool {
			return e.Columns().SubsetOf(n.Output()) && !e.Columns().Empty() && !e.HasSubquery() && !e.Has(algebra.MayFail)
		})
		if len(own) == 0 {
			return n
		}
		required = append(required, algebra.AllOf(own...))
	}
	filter := implied(algebra.AnyOf(required...))
	r.because("Whichever term of the OR holds, %s does, and that can be tested before the join.", filter)
	return algebra.Where(n, filter)
}
