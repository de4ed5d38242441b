package rewrite

import (
	"cmp"
	"context"
	"slices"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// This file holds what sharing work between queries needs of the rules.

// Finish completes a tree that Apply rewrote without its Fragments, and in which parts were then replaced.
func Finish(ctx context.Context, q *algebra.Query) error {
	r := &rewriter{ctx: ctx, q: q, root: q.Root}
	r.run(pushDown, mergeOperators, readFragments, pruneColumns)
	q.Root = r.root
	return cmp.Or(ctx.Err(), r.refusal)
}

// Identifies reports whether a condition makes two columns alike to every expression.
func Identifies(e *algebra.Expr) bool {
	return Equates(e) && e.Args[0].Type == e.Args[1].Type && equalIsIdentical(e.Args[0].Type)
}

// TestsGroups reports whether expressions give the same for all rows that agree on those
// of the keys that they read, so that they may as well be evaluated after grouping by them.
func TestsGroups(q *algebra.Query, keys algebra.ColumnSet, exprs ...*algebra.Expr) bool {
	read := slices.Collect(algebra.ColumnsOf(exprs...).Intersection(keys).All())
	return len(read) == 0 || mayGroupBy(q, read, exprs)
}

// GroupedInput returns the input of a grouping, below any projections, or nil if n cannot be split.
func GroupedInput(n *algebra.Node) *algebra.Node {
	if g, ok := asGrouping(n); ok && !n.Has(algebra.Volatile) {
		return g.input
	}
	return nil
}

// Split is a grouping in two phases. The first groups a part of the input by
// Keys and ComputedKeys, or more finely, and computes Partial.
type Split struct {
	Keys                  []algebra.ColumnID
	ComputedKeys, Partial []algebra.Item

	grouping  grouping
	phases    phases
	keysAbove []algebra.Item
}

// SplitGrouping splits a node that has a GroupedInput, so that the first phase needs only the columns of
// part. Between are the conditions that come between the phases. Early says which keys the first may compute.
func SplitGrouping(q *algebra.Query, n *algebra.Node, part algebra.ColumnSet, between []*algebra.Expr, early func(*algebra.Expr) bool) (s Split, ok bool) {
	s.grouping, _ = asGrouping(n)
	s.ComputedKeys, s.keysAbove = partition(s.grouping.computedKeys, func(key algebra.Item) bool {
		return !key.Expr.Columns().Empty() && key.Expr.Columns().SubsetOf(part) && early(key.Expr)
	})
	later := slices.Concat(between, exprsOf(s.keysAbove))
	r, whole := &rewriter{q: q}, s.grouping.Scalar()
	for _, item := range s.grouping.Aggregates {
		switch e := item.Expr; {
		case isGroupingCall(e):
			s.phases.final = append(s.phases.final, item)
		case e.Columns().SubsetOf(part) && r.splitAggregate(&s.phases, item):
		case ignoresDuplicates(e), e.Traits == 0 && e.Call().Distinct:
			s.phases.final, later, whole = append(s.phases.final, item), append(later, e), false
		default:
			return s, false
		}
	}
	s.Keys, s.Partial = slices.Collect(algebra.ColumnsOf(later...).Union(bitset.Of(s.grouping.Keys...)).Intersection(part).All()), s.phases.partial
	// Without keys the first phase yields a row even from none, which only sums and counts of its own can take.
	return s, (whole || len(s.Keys)+len(s.ComputedKeys) > 0) && TestsGroups(q, part, later...)
}

// Over returns the second phase, over an input that holds the columns of the first.
func (s Split) Over(input *algebra.Node) *algebra.Node {
	return s.phases.over(s.grouping, algebra.Compute(input, s.keysAbove...))
}
