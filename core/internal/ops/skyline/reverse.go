package skyline

// reverseIndex finds the points that a point dominates. With all coordinates negated, they are its dominators.
type reverseIndex struct {
	tree    *tree
	negated []float64
}

func newReverseIndex(points [][]float64, dims int) *reverseIndex {
	r, all := &reverseIndex{negated: make([]float64, dims)}, rows{dims: dims}
	for i, point := range points {
		all.add(r.negate(point), 0, i)
	}
	r.tree = newTree(&all)
	return r
}

func (r *reverseIndex) negate(point []float64) []float64 {
	for i, x := range point {
		r.negated[i] = -x
	}
	return r.negated
}

// dominated appends the indexes of the points that a point dominates.
func (r *reverseIndex) dominated(indexes []int32, point []float64, work *worker) []int32 {
	return r.tree.dominators(indexes, r.negate(point), work)
}
