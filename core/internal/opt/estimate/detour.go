package estimate

import (
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// Rejoined is a join that another tree makes through a further table. Each set
// has one column of each table concerned.
type Rejoined struct{ Before, After algebra.ColumnSet }

// Detour returns the estimator of a tree that differs from e's only in some rejoined joins.
// Those joins and their blocks have the rows that e gives them: the same rows must not
// look fewer for being reached another way.
func (e *Estimator) Detour(q *algebra.Query, known []api.KnownRows, rejoined []Rejoined) (*Estimator, error) {
	resolved, err := resolveKnown(q, known)
	if err != nil {
		return nil, err
	}
	var own []*Block
	e.eachBlock(e.query.Root, func(b *Block) { own = append(own, b) })
	detour := newEstimator(q, resolved)
	// Only e knows what a temporary table holds.
	for n := range q.Root.Walk() {
		if _, isScan := n.Op.(*algebra.Scan); isScan && e.relations[n] != nil {
			detour.relations[n] = e.relations[n]
		}
	}
	detour.eachBlock(q.Root, func(b *Block) {
		var counterpart *Block
		for _, r := range rejoined {
			i := slices.IndexFunc(own, func(b *Block) bool { return b.apart(r.Before) != nil })
			if after := b.apart(r.After); after != nil && i >= 0 {
				counterpart = own[i]
				b.calibrate(after, counterpart, counterpart.apart(r.Before))
			}
		}
		if counterpart != nil {
			b.calibrate(leafRange(0, len(b.leaves)), counterpart, leafRange(0, len(counterpart.leaves)))
		}
	})
	detour.visitAll()
	return detour, nil
}

// eachBlock yields a tree's blocks, each before any that depends on its rows is built.
func (e *Estimator) eachBlock(n *algebra.Node, yield func(*Block)) {
	children := n.Children()
	if _, recursive := n.Op.(*algebra.Recursive); recursive {
		return
	} else if n.Reorderable() {
		children = n.BlockLeaves()
	}
	for _, child := range children {
		e.eachBlock(child, yield)
	}
	if n.Reorderable() {
		yield(e.Block(n))
	}
}

// apart returns the leaves that yield the columns, or nil unless each has its own.
func (b *Block) apart(columns algebra.ColumnSet) leafSet {
	if leaves := b.leavesOf(columns); leaves.Len() == columns.Len() {
		return leaves
	}
	return nil
}

// calibrate scales the rows of some leaves, and of all sets that hold them, to those of another block's leaves.
func (b *Block) calibrate(leaves leafSet, other *Block, theirs leafSet) {
	have, _ := b.estimate(leaves)
	want, _ := other.estimate(theirs)
	if have > 0 && want > 0 {
		r := b.top.around(leaves)
		r.conditions = append(r.conditions, condition{needs: leaves, divisor: min(max(have/want, 1/maxRows), maxRows)})
	}
}

// around returns the innermost region that has all the leaves.
func (r *region) around(leaves leafSet) *region {
	for _, a := range r.attachments {
		for _, inner := range []*region{a.left, a.right} {
			if inner != nil && leaves.SubsetOf(leafRange(inner.first, inner.end)) {
				return inner.around(leaves)
			}
		}
	}
	return r
}
