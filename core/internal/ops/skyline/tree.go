package skyline

// rows is a flat list of uncertain points. Each has a tag, by which its owner knows it.
type rows struct {
	dims   int
	coords []float64
	p      []float64
	tags   []int32
}

func (r *rows) len() int { return len(r.p) }

func (r *rows) point(i int) []float64 { return r.coords[i*r.dims : (i+1)*r.dims : (i+1)*r.dims] }

func (r *rows) add(point []float64, p float64, tag int) {
	r.coords, r.p, r.tags = append(r.coords, point...), append(r.p, p), append(r.tags, int32(tag))
}

// none multiplies product by 1 - p for each row from start to end that dominates the point.
func (r *rows) none(start, end int, point []float64, product float64) float64 {
	for i := start; i < end; i++ {
		if dominates(r.point(i), point) {
			product *= 1 - r.p[i]
		}
	}
	return product
}

// tree is an IPR-tree: a packed R-tree whose entries also carry the largest
// probability below them and the chance that nothing below them exists.
type tree struct {
	rows
	// nodes are in preorder, so a search needs no stack.
	nodes []node
	// corners holds each node's lower and then its upper corner.
	corners []float64
}

type node struct {
	// start and end bound the node's rows.
	start, end int32
	// next is the first node that is not below this one.
	next       int32
	pmax, none float64
}

const (
	leafRows = 12
	// splitsPerLevel gives a node up to four children.
	splitsPerLevel = 2
)

func (n *node) isLeaf() bool { return n.end-n.start <= leafRows }

func (t *tree) low(n int) []float64  { return t.corners[2*n*t.dims:][:t.dims:t.dims] }
func (t *tree) high(n int) []float64 { return t.corners[(2*n+1)*t.dims:][:t.dims:t.dims] }

// newTree packs a copy of the rows, halving them near the median of each coordinate in turn.
func newTree(source *rows) *tree {
	count, dims := source.len(), source.dims
	t := &tree{rows: rows{dims, make([]float64, 0, count*dims), make([]float64, 0, count), make([]int32, 0, count)}}
	if count == 0 {
		return t
	}
	order := make([]keyed, count)
	for i := range order {
		order[i].row = i
	}
	t.nodes, t.corners = make([]node, 0, count/4+1), make([]float64, 0, (count/4+1)*2*dims)
	t.pack(source, order, 0)
	return t
}

// pack adds a node for the given rows, and all nodes below it.
func (t *tree) pack(source *rows, part []keyed, axis int) {
	n, first := len(t.nodes), source.point(part[0].row)
	t.nodes = append(t.nodes, node{start: int32(t.len()), end: int32(t.len() + len(part)), none: 1})
	t.corners = append(append(t.corners, first...), first...)
	if t.nodes[n].isLeaf() {
		for _, k := range part {
			point, p := source.point(k.row), source.p[k.row]
			t.add(point, p, int(source.tags[k.row]))
			t.include(n, point, point, p, 1-p)
		}
	} else {
		t.packChildren(source, part, axis, splitsPerLevel)
		for child := n + 1; child < len(t.nodes); child = int(t.nodes[child].next) {
			t.include(n, t.low(child), t.high(child), t.nodes[child].pmax, t.nodes[child].none)
		}
	}
	t.nodes[n].next = int32(len(t.nodes))
}

func (t *tree) packChildren(source *rows, part []keyed, axis, splits int) {
	if splits == 0 || len(part) <= leafRows {
		t.pack(source, part, axis)
		return
	}
	for i := range part {
		part[i].key = source.coords[part[i].row*t.dims+axis]
	}
	half := split(part)
	t.packChildren(source, part[:half], (axis+1)%t.dims, splits-1)
	t.packChildren(source, part[half:], (axis+1)%t.dims, splits-1)
}

func (t *tree) include(n int, low, high []float64, pmax, none float64) {
	lower(t.low(n), low)
	raise(t.high(n), high)
	t.nodes[n].pmax = max(t.nodes[n].pmax, pmax)
	t.nodes[n].none *= none
}

// none multiplies product by the none of the rows that dominate the point. It stops once the product is below floor.
func (t *tree) none(point []float64, product, floor float64, work *worker) float64 {
	if t.len() == 0 {
		return product
	}
	return t.noneBelow(0, point, product, floor, work)
}

// noneBelow is none over the rows below one node.
func (t *tree) noneBelow(root int, point []float64, product, floor float64, work *worker) float64 {
	steps := 0
	for n, end := root, int(t.nodes[root].next); n < end && product >= floor; steps++ {
		entry := &t.nodes[n]
		switch {
		case !dominates(t.low(n), point):
		case dominates(t.high(n), point):
			product *= entry.none
		case entry.isLeaf():
			product = t.rows.none(int(entry.start), int(entry.end), point, product)
			steps += int(entry.end - entry.start)
		default:
			n++
			continue
		}
		n = int(entry.next)
	}
	work.steps += steps
	return product
}

// dominators appends the tags of the rows that dominate the point.
func (t *tree) dominators(tags []int32, point []float64, work *worker) []int32 {
	for n := 0; n < len(t.nodes); work.steps++ {
		entry := &t.nodes[n]
		switch {
		case !dominates(t.low(n), point):
		case entry.isLeaf():
			tags = t.rows.dominators(tags, int(entry.start), int(entry.end), point, work)
		default:
			n++
			continue
		}
		n = int(entry.next)
	}
	return tags
}

func (r *rows) dominators(tags []int32, start, end int, point []float64, work *worker) []int32 {
	for i := start; i < end; i++ {
		if dominates(r.point(i), point) {
			tags = append(tags, r.tags[i])
		}
	}
	work.steps += end - start
	return tags
}
