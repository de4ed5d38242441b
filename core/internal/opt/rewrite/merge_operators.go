package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// mergeOperators makes one operator of two of a kind, as stacked views leave them.
//
// Identity: filter(q, filter(p, A)) = filter(p and q, A), and the like for projections, sorts, limits and
// DISTINCT.
// Precondition: filters and projections are not volatile; limits are literals without ties, the upper without an
// offset.
//
//	select * from (select * from t where a > 0) s where b > 0   -- one filter
//	select * from (select * from t where random() < 0.1) s where b > 0   -- stays two
var mergeOperators = rule{"merge-operators", bottomUp((*rewriter).merge)}

func (r *rewriter) merge(n *algebra.Node) *algebra.Node {
	if len(n.Inputs) != 1 {
		return n
	}
	input := n.Inputs[0]
	switch lower := input.Op.(type) {
	case *algebra.Filter:
		if upper, ok := n.Op.(*algebra.Filter); ok && !n.Computes(algebra.Volatile) && !input.Computes(algebra.Volatile) && r.afford(len(lower.Conditions)) {
			r.because("One filter can test both %s and %s.", algebra.AllOf(lower.Conditions...), algebra.AllOf(upper.Conditions...))
			return algebra.Where(input.Inputs[0], slices.Concat(lower.Conditions, upper.Conditions)...)
		}
	case *algebra.Project:
		return r.mergeProjections(n, lower)
	case *algebra.Sort:
		if _, ok := n.Op.(*algebra.Sort); ok {
			r.because("The order by %s is lost in the sort above it.", lower.Keys[0].Expr)
			return n.WithInputs(input.Inputs[0])
		}
	case *algebra.Limit:
		return r.mergeLimits(n, lower)
	case *algebra.Aggregate:
		upper, ok := n.Op.(*algebra.Aggregate)
		if ok && len(upper.Aggregates) == 0 && upper.Sets == nil && lower.Sets == nil && bitset.Of(lower.Keys...).SubsetOf(bitset.Of(upper.Keys...)) {
			r.because("The rows are already distinct after the grouping below.")
			return input
		}
	}
	return n
}

func (r *rewriter) mergeProjections(n *algebra.Node, lower *algebra.Project) *algebra.Node {
	upper, ok := n.Op.(*algebra.Project)
	if !ok || n.Computes(algebra.Volatile) || n.Inputs[0].Computes(algebra.Volatile) {
		return n
	}
	inlined, ok := r.inlinedAll(n, lower.Items)
	if !ok || !r.afford(len(lower.Items)) {
		return n
	}
	r.because("One projection can compute both %s and %s.", lower.Items[0].Expr, upper.Items[0].Expr)
	return algebra.Compute(n.Inputs[0].Inputs[0], slices.Concat(lower.Items, inlined.Op.(*algebra.Project).Items)...)
}

func (r *rewriter) mergeLimits(n *algebra.Node, lower *algebra.Limit) *algebra.Node {
	upper, ok := n.Op.(*algebra.Limit)
	if !ok || upper.Offset != nil || upper.WithTies || lower.WithTies {
		return n
	}
	a, upperKnown := literalCount(upper.Count)
	b, lowerKnown := literalCount(lower.Count)
	if !upperKnown || !lowerKnown {
		return n
	}
	r.because("Of the limits %s and %s, only the smaller matters.", lower.Count, upper.Count)
	smaller := upper.Count
	if b < a {
		smaller = lower.Count
	}
	return algebra.New(&algebra.Limit{Count: smaller, Offset: lower.Offset}, n.Inputs[0].Inputs[0])
}
