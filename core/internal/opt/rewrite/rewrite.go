package rewrite

import (
	"cmp"
	"context"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// Apply replaces the query's tree by one that is easier to plan, and returns the firings that led there.
func Apply(ctx context.Context, q *algebra.Query) ([]Firing, error) {
	r := &rewriter{ctx: ctx, q: q, root: q.Root}
	r.run(mergeOperators, factorOr, orToIn, productToJoin)
	r.normalizeJoins()
	if r.unnestAll() {
		r.normalizeJoins()
	}
	r.run(orToFilters)
	for range mostRounds {
		if !r.run(transitivePredicates) {
			break
		}
		r.normalizeJoins()
	}
	r.run(mergeOperators, readFragments, commonSubexpression, pruneColumns)
	if r.run(removeJoin) {
		r.run(pruneColumns)
	}
	q.Root = r.root
	return r.firings, cmp.Or(ctx.Err(), r.refusal)
}

// mostRounds bounds the rules that feed each other. Stopping early only loses an optimization.
const mostRounds = 4

// normalizeJoins moves conditions down and projections up until the joins' kinds stop changing.
func (r *rewriter) normalizeJoins() {
	r.run(pushDown)
	for range mostRounds {
		if !r.run(outerToInner, pullUpProjection) {
			return
		}
		r.run(pushDown)
	}
}

// rule is a named pass. Its result counts only if it gave a reason.
type rule struct {
	name string
	pass pass
}

type rewriter struct {
	ctx     context.Context
	q       *algebra.Query
	root    *algebra.Node
	firings []Firing
	// reasons are those of the running rule.
	reasons reasons
	// copied counts the operators that decorrelation has duplicated.
	copied int
	budget
	// shown counts the operators in the trees of the firings.
	shown int
	// derived holds the conditions already inferred from equalities.
	derived conditionSet
	// risky holds the columns on whose values a condition may fail, while subqueries are unnested.
	risky algebra.ColumnSet
}

// run applies each rule once, and reports whether any changed the tree.
func (r *rewriter) run(rules ...rule) (changed bool) {
	for _, rule := range rules {
		if r.ctx.Err() != nil || r.refusal != nil {
			return false
		}
		r.reasons = reasons{}
		if after := rule.pass(r, r.root); r.reasons.count > 0 {
			after = withoutUnreadCTEs(after)
			r.record(Firing{Rule: rule.name, Reason: r.reasons.text, Before: r.root, After: after})
			r.root, changed = after, true
		}
	}
	return changed
}
