package workload

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// labelling puts some of a region's leaves in an order that does not depend on how the query was written.
// Leaves that differ in shape are ordered by it; the two sides of a self-join by what they are joined to.
type labelling struct {
	region *region
	leaves leafSet
	// positions is indexed by leaf. Until the labelling is done, leaves that are not yet told apart share one.
	positions []int
	// rounds counts the passes over the leaves that it took.
	rounds int
}

// label orders leaves by the conditions that join them. Where those leave a choice, as in "a.k = b.k",
// the hints decide. A poor order can only hide a match, never make a false one.
func label(r *region, leaves leafSet, joining, hints []condition) labelling {
	l := labelling{region: r, leaves: leaves, positions: make([]int, len(r.leaves))}
	for i := range leaves.all() {
		joining = append(slices.Clip(joining), r.leaves[i].on...)
	}
	classes := l.split(func(i int) string { return r.leaves[i].shape + string(r.leaves[i].kind) })
	for l.rounds = 1; classes < leaves.len(); l.rounds++ {
		before := classes
		classes = l.split(func(i int) string { return l.seenFrom(i, joining) })
		if classes == before {
			first := l.firstTied(hints)
			classes = l.split(func(i int) string { return strconv.FormatBool(i != first) })
		}
	}
	return l
}

// split orders the leaves of each position by a text, and returns how many positions there are then.
func (l labelling) split(textOf func(leaf int) string) (classes int) {
	type entry struct {
		leaf, position int
		text           string
	}
	var entries []entry
	for i := range l.leaves.all() {
		entries = append(entries, entry{i, l.positions[i], textOf(i)})
	}
	compare := func(a, b entry) int { return cmp.Or(a.position-b.position, cmp.Compare(a.text, b.text)) }
	slices.SortFunc(entries, compare)
	for i, e := range entries {
		if i == 0 || compare(entries[i-1], e) != 0 {
			classes++
		}
		l.positions[e.leaf] = classes - 1
	}
	return classes
}

// seenFrom spells the conditions that read a leaf, with that leaf's own columns marked.
func (l labelling) seenFrom(leaf int, conditions []condition) string {
	var texts []string
	for _, c := range conditions {
		if c.reads.has(leaf) {
			texts = append(texts, naming(func(id algebra.ColumnID) string {
				return strconv.FormatBool(l.region.leafOf[id] == leaf) + l.name(id)
			}).spell(c.Expr))
		}
	}
	slices.Sort(texts)
	return list(texts)
}

// firstTied returns the leaf that should lead the first position which several still share.
func (l labelling) firstTied(hints []condition) int {
	sharing := make([]int, len(l.positions))
	for i := range l.leaves.all() {
		sharing[l.positions[i]]++
	}
	position := slices.IndexFunc(sharing, func(count int) bool { return count > 1 })
	tied := slices.DeleteFunc(slices.Collect(l.leaves.all()), func(i int) bool { return l.positions[i] != position })
	return slices.MinFunc(tied, func(a, b int) int { return cmp.Compare(l.seenFrom(a, hints), l.seenFrom(b, hints)) })
}

func (l labelling) name(id algebra.ColumnID) string {
	leaf := l.region.leafOf[id]
	return strconv.Itoa(l.positions[leaf]) + l.region.leaves[leaf].names[id]
}

// text spells the join of the leaves under some conditions.
func (l labelling) text(conditions []condition) string {
	texts := make([]string, l.leaves.len())
	for i := range l.leaves.all() {
		leaf := l.region.leaves[i]
		texts[l.positions[i]] = leaf.shape + string(leaf.kind) + set(naming(l.name).spellAll(exprsOf(leaf.on)))
	}
	return list(texts) + set(naming(l.name).spellAll(exprsOf(conditions)))
}
