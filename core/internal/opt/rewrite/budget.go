package rewrite

import (
	"fmt"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// Rules that copy expressions could make a query grow with its square, as when each of a thousand
// conditions is restated through a thousand projections. So all copies are paid for from one budget,
// which ordinary queries never use up. Without it a condition stays where it is.

const (
	// leastBudget is in parts of expressions. A query may also copy its own parts twice.
	leastBudget = 50_000
	// mostLifts bounds the moves of projections that may fail, which cannot be left undone.
	mostLifts = 50_000
	// mostFragments bounds those that the query reads, and mostInFragments the parts of the conditions that they repeat.
	mostFragments, mostInFragments = 20_000, 2_000_000
)

// budget is what a rewriter has used up.
type budget struct {
	// size is the query's, and zero until it matters.
	size, spent            int
	lifts                  int
	fragments, inFragments int
	refusal                error
}

// afford reports whether the budget covers that many more parts, and takes them from it.
func (r *rewriter) afford(parts int) bool {
	if r.spent+parts > leastBudget && r.size == 0 {
		r.size = r.q.Root.Size()
	}
	if r.spent+parts > leastBudget+2*r.size {
		return false
	}
	r.spent += parts
	return true
}

// inlined returns e with values in place of their columns, or e itself and false if inlining or the budget forbids that.
func (r *rewriter) inlined(e *algebra.Expr, values map[algebra.ColumnID]*algebra.Expr) (*algebra.Expr, bool) {
	growth, reads, ok := inlining(e, values)
	switch {
	case !ok || reads && !r.afford(e.Size()+growth):
		return e, false
	case reads:
		return e.Substitute(values), true
	}
	return e, true
}

// inlinedAll is inlined for all of a node's own expressions.
func (r *rewriter) inlinedAll(n *algebra.Node, items []algebra.Item) (_ *algebra.Node, ok bool) {
	if !n.Reads().Intersects(columnsOf(items)) {
		return n, true
	}
	values := valuesOf(items)
	ok = true
	n = n.MapExprs(func(e *algebra.Expr) *algebra.Expr {
		if ok {
			e, ok = r.inlined(e, values)
		}
		return e
	})
	return n, ok
}

// countLift counts a move of a projection that may fail.
func (r *rewriter) countLift() {
	r.lifts++
	if r.lifts > mostLifts {
		r.refuse("too many subqueries below joins compute something that may fail; make some of them CTEs AS MATERIALIZED, or compute it in the outermost query")
	}
}

// fitsFragments reports whether each of a table's fragments can have a copy of the condition.
func (r *rewriter) fitsFragments(e *algebra.Expr, table *catalog.Table) bool {
	parts := e.Size() * len(table.Fragments)
	if r.inFragments+parts > mostInFragments {
		return false
	}
	r.inFragments += parts
	return true
}

// countFragments counts fragments that the query reads.
func (r *rewriter) countFragments(fragments int) {
	r.fragments += fragments
	if r.fragments > mostFragments {
		r.refuse(fmt.Sprintf("the query reads more than the limit of %d fragments; filter on the columns that they are split by", mostFragments))
	}
}

// refuse stops the rules, and fails the rewrite.
func (r *rewriter) refuse(message string) {
	r.refusal = &api.Error{Code: api.LimitExceeded, Path: "sql", Message: message}
}
