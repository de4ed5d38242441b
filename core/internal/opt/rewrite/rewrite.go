// Package rewrite changes a query's tree without changing its answer, so that
// the search sees one large block of joins over inputs that are already small.
//
// Each rule is one pass over the whole tree, in a file named after it. A rule
// relies only on declared constraints and types, never on statistics, and does
// nothing where it cannot prove its precondition. No rule moves or copies
// anything volatile, and none crosses the border of a recursive CTE.
package rewrite

import (
	"cmp"
	"context"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// Apply replaces the query's tree by one that is easier to plan, and returns the steps taken.
func Apply(ctx context.Context, q *algebra.Query) ([]Firing, error) {
	r := &rewriter{ctx: ctx, q: q, root: q.Root}
	r.run(mergeOperators, factorOr, orToIn, productToJoin)
	r.settleJoins()
	if r.unnestAll() {
		r.settleJoins()
	}
	r.run(orToFilters)
	for range mostRounds {
		if !r.run(transitivePredicates) {
			break
		}
		r.settleJoins()
	}
	r.run(mergeOperators, readFragments, commonSubexpression, pruneColumns)
	if r.run(removeJoin) {
		r.run(pruneColumns)
	}
	q.Root = r.root
	return r.steps, cmp.Or(ctx.Err(), r.refusal)
}

// mostRounds bounds the rules that feed each other. Stopping early only loses an optimization.
const mostRounds = 4

// settleJoins moves conditions down and projections up until the joins' kinds stop changing.
func (r *rewriter) settleJoins() {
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
	ctx   context.Context
	q     *algebra.Query
	root  *algebra.Node
	steps []Firing
	// reasons are those of the running rule.
	reasons reasons
	// copied counts the operators that decorrelation has duplicated.
	copied int
	budget
	// shown counts the operators in the trees of the steps.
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
			after = withoutUnreadStages(after)
			r.record(Firing{Rule: rule.name, Reason: r.reasons.text, Before: r.root, After: after})
			r.root, changed = after, true
		}
	}
	return changed
}
