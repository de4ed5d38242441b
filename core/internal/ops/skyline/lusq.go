package skyline

import (
	"cmp"
	"context"
	"slices"

	"github.com/planfront/planfront/core/internal/base/minheap"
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
	// queue holds nodes, and rows as their complements: ^row.
	queue minheap.Heap[int]
	// found holds the contenders yielded so far, which are all that a later row's None depends on.
	found forest
	// feedback holds the probes and corners received. A corner is a row that surely exists.
	feedback forest
	// candidatesOnly lets the walk defer entries whose rows are all too unlikely.
	candidatesOnly bool
	deferred       []int
}

// contender is a row of the tree with its None.
type contender struct {
	row  int
	none float64
}

func newLUSQ(t *tree, floor float64, work *worker) *lusq {
	l := &lusq{tree: t, floor: floor, work: work}
	l.queue.Before = l.before
	if t.len() > 0 {
		l.order = weightsAcross(t.low(0), t.high(0))
		l.push(0)
	}
	return l
}

// next returns the next contender, or candidate if only those are wanted. It reports whether there is one.
func (l *lusq) next(ctx context.Context) (contender, bool, error) {
	for l.queue.Len() > 0 {
		if err := l.work.check(ctx); err != nil {
			return contender{}, false, err
		}
		_, ref := l.queue.Pop()
		point := l.corner(ref)
		none, bound := l.bound(point)
		switch {
		case bound < l.floor:
		case ref >= 0 && l.candidatesOnly && l.tree.nodes[ref].pmax*bound < l.floor:
			l.deferred = append(l.deferred, ref)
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

// refine counts the rows that were deferred: they are no candidates, but they dominate as any other.
func (l *lusq) refine(point []float64, none float64) float64 {
	for _, n := range l.deferred {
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

func (l *lusq) push(ref int) { l.queue.Push(l.order.key(l.corner(ref)), 0, ref) }

// reorder continues the walk in another order.
func (l *lusq) reorder(order weights) {
	earlier := l.queue
	l.order, l.queue = order, minheap.Heap[int]{Before: l.before}
	for earlier.Len() > 0 {
		_, ref := earlier.Pop()
		l.push(ref)
	}
}

// before breaks a tie between keys, so that an entry comes before all that its corner dominates.
func (l *lusq) before(a, b int) bool {
	return cmp.Or(slices.Compare(l.corner(a), l.corner(b)), b-a) < 0
}
