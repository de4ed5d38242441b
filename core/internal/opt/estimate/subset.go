package estimate

import (
	"slices"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// Semijoin estimates the reduction of one set of leaves by another's join keys.
// It returns how many different keys there are to send, and the rows of reduced that find theirs.
// Conditions other than equalities between the two sets are ignored.
func (b *Block) Semijoin(reduced, by bitset.Set[int], conditions []*algebra.Expr) (keys, rows float64) {
	left, right := b.subset(reduced), b.subset(by)
	var equalities, sent []*algebra.Expr
	for _, e := range conditions {
		if _, key, ok := e.Sides(left.output, right.output); ok && e.Equality() == e {
			equalities, sent = append(equalities, e), append(sent, key)
		}
	}
	keys = b.estimator.scope(right).groupsOf(sent)
	rows = b.estimator.match(left, right, equalities).rows(algebra.Semi, left.rows, right.rows)
	return max(keys, min(right.rows, 1)), max(rows, min(left.rows, 1))
}

// subset returns the join of some leaves, as if no outer join had padded them.
func (b *Block) subset(leaves leafSet) *relation {
	r, ok := b.subsets.find(leaves)
	if !ok {
		leaves = slices.Clone(leaves)
		r = &relation{rows: b.Rows(leaves), describe: func(id algebra.ColumnID) column { return b.within(leaves, id) }}
		for leaf := range leaves.All() {
			r.output.AddAll(b.leaves[leaf].output)
		}
		// A genetic search meets new sets for as long as it runs.
		const mostSubsets = 4096
		if len(b.subsets.values) == mostSubsets {
			clear(b.subsets.values)
		}
		b.subsets.add(leaves, r)
	}
	return r
}

// within describes a column in the join of some leaves, which keeps only the values that all its equals still have.
func (b *Block) within(leaves leafSet, id algebra.ColumnID) column {
	// Following the joins from every member of a large class or block would cost more than it tells.
	const mostFollowed = 20
	joined := func(c column, leaf int) *column {
		if leaves.Len() <= mostFollowed {
			c.kept = min(c.kept, b.survivors(leaves, leaf))
		}
		return &c
	}
	own := b.leaves[b.leafOf[id]].copyOf(id)
	var equal []*column
	for _, other := range b.equated[own.same] {
		if leaf := b.leafOfMember[other]; leaves.Has(leaf) {
			equal = append(equal, joined(*other, leaf))
		}
	}
	if len(equal) < 2 {
		c := joined(own, b.leafOf[id])
		c.dependsOn = b.determinants(&own)
		return *c
	}
	c := fewest(equal).notNull().column
	c.dependsOn = b.determinants(&own)
	return c
}

// survivors returns the most rows of one leaf that can be part of the join of the leaves.
// It follows the joins that add no rows, as from supplier to nation and on to a filtered region.
func (b *Block) survivors(leaves leafSet, leaf int) float64 {
	const roundingError = 1e-9
	joined, rows := bitset.Of(leaf), b.leafRows[leaf]
	var larger leafSet
	for grown := true; grown; {
		grown = false
		for other := range leaves.All() {
			if joined.Has(other) {
				continue
			}
			larger = append(larger[:0], joined...)
			larger.Add(other)
			if after, _ := b.estimate(larger); after <= rows*(1+roundingError) {
				joined.Add(other)
				rows, grown = after, true
			}
		}
	}
	return rows
}
