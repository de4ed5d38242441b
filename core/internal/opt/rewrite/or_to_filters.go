package rewrite

import (
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// orToFilters filters each side of a join by what an OR across both requires of it.
// The OR itself stays.
//
// Identity: (p1 and q1) or (p2 and q2) implies p1 or p2.
// Precondition: every term has such a part, which reads one input alone and cannot fail; the join may drop rows of
// that input.
//
//	(a.x = 1 and b.y = 2) or (a.x = 3 and b.y = 4)   -- adds a.x = 1 or a.x = 3, and the like for b
//	(a.x = 1 and b.y = 2) or b.y = 4                 -- adds nothing for a
var orToFilters = rule{"or-to-filters", bottomUp((*rewriter).filterByOr)}

func (r *rewriter) filterByOr(n *algebra.Node) *algebra.Node {
	kind := joinKind(n)
	if kind == "" || kind == algebra.Full {
		return n
	}
	ors := passing(conditionsOf(n), func(e *algebra.Expr) bool { return e.Kind == algebra.Or && !isVolatile(e) })
	left := n.Inputs[0]
	if kind == algebra.Inner || kind == algebra.Semi {
		left = r.filterInputs(left, movables(ors))
	}
	return n.WithInputs(left, r.filterInputs(n.Inputs[1], movables(ors)))
}

// filterInputs descends through inner joins, and adds to each of their inputs what the ORs require of it.
func (r *rewriter) filterInputs(n *algebra.Node, ors []movable) *algebra.Node {
	_, ors = partition(ors, avoiding(n.Output()))
	if ors == nil {
		return n
	}
	if joinKind(n) == algebra.Inner {
		return n.MapInputs(func(input *algebra.Node) *algebra.Node { return r.filterInputs(input, ors) })
	}
	var filters []*algebra.Expr
	for _, or := range ors {
		if filter := requiredOf(n.Output(), or.expr); filter != nil && r.afford(filter.Size()) {
			r.because("Whichever term of the OR holds, %s does, and that can be tested before the join.", filter)
			filters = append(filters, filter)
		}
	}
	return algebra.Where(n, filters...)
}

// requiredOf returns what an OR requires of some columns alone, or nil.
func requiredOf(columns algebra.ColumnSet, or *algebra.Expr) *algebra.Expr {
	var required []*algebra.Expr
	for _, term := range disjuncts(or) {
		own := passing(term.Conjuncts(), func(e *algebra.Expr) bool {
			reads := newMovable(e).columns
			return len(reads) > 0 && all(reads, columns.Has) && !e.HasSubquery() && !e.Has(algebra.MayFail)
		})
		if len(own) == 0 {
			return nil
		}
		required = append(required, algebra.AllOf(own...))
	}
	return implied(algebra.AnyOf(required...))
}
