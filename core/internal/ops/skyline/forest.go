package skyline

import "slices"

// forest is a growing set of rows: a few recent ones, and trees of falling
// sizes that merge as the digits of a counter carry (the logarithmic method).
type forest struct {
	trees  []*tree
	recent rows
}

const mostRecent = 48

func (f *forest) add(point []float64, p float64, tag int) {
	f.recent.dims = len(point)
	f.recent.add(point, p, tag)
	if f.recent.len() < mostRecent {
		return
	}
	all := f.recent
	for last := len(f.trees) - 1; last >= 0 && f.trees[last].len() <= all.len(); last-- {
		older := f.trees[last]
		all = rows{all.dims, slices.Concat(older.coords, all.coords), slices.Concat(older.p, all.p), slices.Concat(older.tags, all.tags)}
		f.trees = f.trees[:last]
	}
	f.trees = append(f.trees, newTree(&all))
	f.recent = rows{all.dims, f.recent.coords[:0], f.recent.p[:0], f.recent.tags[:0]}
}

func (f *forest) none(point []float64, product, floor float64, work *worker) float64 {
	for _, t := range f.trees {
		product = t.none(point, product, floor, work)
	}
	i := 0
	for ; i < f.recent.len() && product >= floor; i++ {
		if dominates(f.recent.point(i), point) {
			product *= 1 - f.recent.p[i]
		}
	}
	work.steps += i
	return product
}

func (f *forest) dominators(tags []int32, point []float64, work *worker) []int32 {
	for _, t := range f.trees {
		tags = t.dominators(tags, point, work)
	}
	return f.recent.dominators(tags, 0, f.recent.len(), point, work)
}
