package skyline

// mirror finds the points that a point dominates. With all coordinates negated, they are its dominators.
type mirror struct {
	tree    *tree
	negated []float64
}

func newMirror(points [][]float64, dims int) *mirror {
	m, all := &mirror{negated: make([]float64, dims)}, rows{dims: dims}
	for i, point := range points {
		all.add(m.negate(point), 0, i)
	}
	m.tree = newTree(&all)
	return m
}

func (m *mirror) negate(point []float64) []float64 {
	for i, x := range point {
		m.negated[i] = -x
	}
	return m.negated
}

// dominated appends the indexes of the points that a point dominates.
func (m *mirror) dominated(indexes []int32, point []float64, work *worker) []int32 {
	return m.tree.dominators(indexes, m.negate(point), work)
}
