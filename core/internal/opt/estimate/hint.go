package estimate

import (
	"cmp"
	"math/bits"
	"slices"
)

// hint is a measured set of leaves. The estimate of a larger set is likely off by the same ratio.
type hint struct {
	leaves      leafSet
	size        int
	rows, ratio float64
}

// hints are those of one region, largest first.
type hints struct {
	list []hint
	// covered is the scratch space of correct.
	covered leafSet
}

// addHints gives a finished region the known sets that lie inside it and include one of its own leaves.
func (b *Block) addHints(r *region) {
	if len(b.hinted) == 0 {
		return
	}
	var list []hint
	all := leafRange(r.first, r.end)
	b.hinted = slices.DeleteFunc(b.hinted, func(h hint) bool {
		if !h.leaves.SubsetOf(all) {
			return false
		}
		if h.leaves.Intersects(r.own) {
			h.ratio = min(h.rows*inverse(b.regionRows(&tally{}, r, h.leaves)), maxRows)
			list = append(list, h)
		}
		return true
	})
	slices.SortStableFunc(list, func(x, y hint) int { return cmp.Compare(y.size, x.size) })
	r.hints = hints{list, make(leafSet, len(all))}
}

// correct applies the ratios of the largest known subsets. Those that share at
// most one leaf share no condition, so no error is corrected twice.
func (h *hints) correct(t *tally, leaves leafSet) {
	// mostTried keeps an estimate cheap however many sets are known.
	const mostTried = 256
	if len(h.list) == 0 {
		return
	}
	clear(h.covered)
	first, _ := slices.BinarySearchFunc(h.list, leaves.Len(), func(x hint, size int) int { return cmp.Compare(size, x.size) })
	for i := first; i < min(first+mostTried, len(h.list)); i++ {
		if known := &h.list[i]; known.leaves.SubsetOf(leaves) && h.cover(known.leaves) {
			t.times(known.ratio)
			t.basis |= measuredPart
		}
	}
}

func (h *hints) cover(leaves leafSet) bool {
	shared := 0
	for i, word := range leaves {
		shared += bits.OnesCount64(word & h.covered[i])
	}
	if shared > 1 {
		return false
	}
	h.covered.AddAll(leaves)
	return true
}
