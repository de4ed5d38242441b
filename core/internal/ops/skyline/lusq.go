package skyline

import (
	"context"
	"slices"
)

// lusq is the local uncertain skyline query: a best-first walk of a site's tree
// that yields contenders, each after its dominators. It opens only the entries
// that it must and keeps its queue between rounds, so no entry is opened twice, and
// what the coordinator sends meanwhile prunes entries that were never opened.
type lusq struct {
	tree  *tree
	floor float64
	work  *worker
	order weights
	queue []entry
	// found holds the contenders yielded so far, which are all that a later row's None depends on.
	found forest
	// feedback holds the probes and corners received. A corner is a row that surely exists.
	feedback forest
	// candidatesOnly lets the walk set aside entries whose rows are all too unlikely.
	candidatesOnly bool
	setAside       []int
}

// entry is a node, or a row if it is negative: ^row.
type entry struct {
	key float64
	ref int
}

// contender is a row of the tree with its None.
type contender struct {
	row  int
	none float64
}

func newLUSQ(t *tree, floor float64, work *worker) *lusq {
	l := &lusq{tree: t, floor: floor, work: work}
	if t.len() > 0 {
		l.order = weightsAcross(t.low(0), t.high(0))
		l.push(0)
	}
	return l
}

// next returns the next contender, or candidate if only those are wanted. It reports whether there is one.
func (l *lusq) next(ctx context.Context) (contender, bool, error) {
	for len(l.queue) > 0 {
		if err := l.work.check(ctx); err != nil {
			return contender{}, false, err
		}
		ref := l.pop()
		point := l.corner(ref)
		none, bound := l.bound(point)
		switch {
		case bound < l.floor:
		case ref >= 0 && l.candidatesOnly && l.tree.nodes[ref].pmax*bound < l.floor:
			l.setAside = append(l.setAside, ref)
		case ref >= 0:
			l.open(ref)
		default:
			p := l.tree.p[^ref]
			l.found.add(point, p, 0)
			if !l.candidatesOnly || p*bound >= l.floor {
				return contender{^ref, l.refine(point, none)}, true, nil
			}
		}
	}
	return contender{}, false, nil
}

// bound returns the none of the found rows that dominate a point, and that times the feedback's.
func (l *lusq) bound(point []float64) (none, bound float64) {
	remote := l.feedback.none(point, 1, l.floor, l.work)
	if remote < l.floor {
		return 1, remote
	}
	none = l.found.none(point, 1, l.floor/remote, l.work)
	return none, none * remote
}

// refine counts the rows that were set aside: they are no candidates, but they dominate as any other.
func (l *lusq) refine(point []float64, none float64) float64 {
	for _, n := range l.setAside {
		none = l.tree.noneBelow(n, point, none, 0, l.work)
	}
	return none
}

func (l *lusq) open(n int) {
	parent := &l.tree.nodes[n]
	if !parent.isLeaf() {
		for child := n + 1; child < int(parent.next); child = int(l.tree.nodes[child].next) {
			l.push(child)
		}
		return
	}
	for row := int(parent.start); row < int(parent.end); row++ {
		if _, bound := l.bound(l.tree.point(row)); bound >= l.floor {
			l.push(^row)
		}
	}
}

func (l *lusq) corner(ref int) []float64 {
	if ref < 0 {
		return l.tree.point(^ref)
	}
	return l.tree.low(ref)
}

// reorder continues the walk in another order. A sorted list is a heap.
func (l *lusq) reorder(order weights) {
	l.order = order
	for i, e := range l.queue {
		l.queue[i].key = order.key(l.corner(e.ref))
	}
	slices.SortFunc(l.queue, l.compare)
}

// compare breaks ties so that an entry comes before all that its corner dominates.
func (l *lusq) compare(a, b entry) int {
	switch {
	case a.key < b.key:
		return -1
	case a.key > b.key:
		return 1
	}
	if order := slices.Compare(l.corner(a.ref), l.corner(b.ref)); order != 0 {
		return order
	}
	return b.ref - a.ref
}

// push and pop keep a binary heap by hand, because container/heap allocates for every entry.
func (l *lusq) push(ref int) {
	e, i := entry{l.order.key(l.corner(ref)), ref}, len(l.queue)
	l.queue = append(l.queue, e)
	for ; i > 0 && l.compare(e, l.queue[(i-1)/2]) < 0; i = (i - 1) / 2 {
		l.queue[i] = l.queue[(i-1)/2]
	}
	l.queue[i] = e
}

func (l *lusq) pop() int {
	size := len(l.queue) - 1
	top, last, i := l.queue[0], l.queue[size], 0
	for child := 1; child < size; i, child = child, 2*child+1 {
		if child+1 < size && l.compare(l.queue[child+1], l.queue[child]) < 0 {
			child++
		}
		if l.compare(last, l.queue[child]) < 0 {
			break
		}
		l.queue[i] = l.queue[child]
	}
	l.queue[i] = last
	l.queue = l.queue[:size]
	return top.ref
}
