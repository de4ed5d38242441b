package workload

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// leafSet holds positions among a region's leaves.
type leafSet uint64

// mostLeaves is the size of the largest region that can share anything.
const mostLeaves = 64

func (s leafSet) has(leaf int) bool         { return s&(1<<leaf) != 0 }
func (s leafSet) with(leaf int) leafSet     { return s | 1<<leaf }
func (s leafSet) within(other leafSet) bool { return s&^other == 0 }
func (s leafSet) len() int                  { return bits.OnesCount64(uint64(s)) }
func (s leafSet) all() iter.Seq[int]        { return bitset.Set[int]{uint64(s)}.All() }

// region is a tree of joins and filters. Its rows are those of the product of its inner leaves, extended or
// thinned by each of the other leaves in turn, that meet all the conditions. A left, semi or anti join treats
// each row on its own, so it can trade places with any join or filter that does not read its right side.
type region struct {
	query      *query
	root       *algebra.Node
	leaves     []*leaf
	leafOf     map[algebra.ColumnID]int
	conditions []condition
	// spare are the leaves that the query does not have, but might as well: see addParents.
	spare leafSet
	// needed are the columns that the rest of the query reads.
	needed algebra.ColumnSet
	// grouping is the aggregate whose input the region is, if that can be split.
	grouping *algebra.Node
}

// leaf is one input of a region.
type leaf struct {
	form
	tree *algebra.Node
	// kind joins the leaf to those before it. For any but an inner join, on are the join's conditions and needs the leaves that they read.
	kind  algebra.JoinKind
	on    []condition
	needs leafSet
	// shareable is set when a candidate may hold the leaf.
	shareable bool
	// The leaf and all that are nested in it have the query's leaf numbers from first up to, but without, end.
	first, end int
}

// condition is one conjunct. Those that may guard others come first in a list.
type condition struct {
	*algebra.Expr
	reads leafSet
	// shareable is set when a candidate may test it.
	shareable bool
	// link is set on a shareable equality between two leaves.
	link bool
}

// flatten returns the region under n, without its leaves' forms.
func flatten(n *algebra.Node) *region {
	r := &region{root: n, leafOf: map[algebra.ColumnID]int{}}
	r.gather(n)
	if len(r.leaves) > mostLeaves {
		return r
	}
	for i, l := range r.leaves {
		for id := range l.tree.Output().All() {
			r.leafOf[id] = i
		}
	}
	r.describe(r.conditions)
	for i, l := range r.leaves {
		r.describe(l.on)
		for _, c := range l.on {
			l.needs |= c.reads &^ (1 << i)
		}
	}
	return r
}

// startsRegion reports whether n is one of the operators that regions are made of.
func startsRegion(n *algebra.Node) bool {
	_, filters := n.Op.(*algebra.Filter)
	return filters || n.Reorderable() && n.Op.(*algebra.Join).Kind != algebra.Full
}

func (r *region) gather(n *algebra.Node) {
	if !startsRegion(n) {
		r.leaves = append(r.leaves, &leaf{tree: n, kind: algebra.Inner})
		return
	}
	r.gather(n.Inputs[0])
	join, joins := n.Op.(*algebra.Join)
	if joins && join.Kind != algebra.Inner {
		// A filter on the right side is one more condition of the join.
		l := &leaf{tree: n.Inputs[1], kind: join.Kind}
		if filter, ok := l.tree.Op.(*algebra.Filter); ok && all(filter.Conditions, cannotFail) {
			l.tree, l.on = l.tree.Inputs[0], appendConditions(nil, filter.Conditions)
		}
		l.on, r.leaves = appendConditions(l.on, join.Conditions), append(r.leaves, l)
		return
	}
	if joins {
		r.gather(n.Inputs[1])
	}
	r.conditions = appendConditions(r.conditions, n.Exprs())
}

func appendConditions(list []condition, exprs []*algebra.Expr) []condition {
	for _, e := range exprs {
		list = append(list, condition{Expr: e})
	}
	return list
}

func (r *region) describe(conditions []condition) {
	for i := range conditions {
		c := &conditions[i]
		var own bool
		c.reads, own = r.leavesOf(c.Expr)
		c.shareable = own && c.reads != 0 && cannotFail(c.Expr)
		if c.shareable && c.Equality() == c.Expr && c.reads.len() == 2 {
			left, _ := r.leavesOf(c.Args[0])
			right, _ := r.leavesOf(c.Args[1])
			c.link = left.len() == 1 && right.len() == 1
		}
	}
}

// leavesOf returns the leaves that e reads, and whether it reads nothing of an outer query.
func (r *region) leavesOf(e *algebra.Expr) (leaves leafSet, own bool) {
	own = true
	for id := range e.Columns().All() {
		if i, ok := r.leafOf[id]; ok {
			leaves = leaves.with(i)
		} else {
			own = false
		}
	}
	return leaves, own
}

// everything returns the leaves that the query has.
func (r *region) everything() leafSet { return (1<<len(r.leaves) - 1) &^ r.spare }

// columns returns all those of some leaves.
func (r *region) columns(leaves leafSet) (columns algebra.ColumnSet) {
	for i := range leaves.all() {
		columns.AddAll(r.leaves[i].tree.Output())
	}
	return columns
}

// input is a tree that stands for some of a region's leaves.
type input struct {
	tree   *algebra.Node
	leaves leafSet
	kind   algebra.JoinKind
	on     []*algebra.Expr
}

func (r *region) input(i int, tree *algebra.Node) input {
	return input{tree: tree, leaves: 1 << i, kind: r.leaves[i].kind, on: exprsOf(r.leaves[i].on)}
}

// join joins the inputs from left to right, and tests each condition as soon as its leaves are there.
func join(inputs []input, conditions []condition) *algebra.Node {
	pending := slices.Clone(conditions)
	take := func(ready func(condition) bool) (taken []*algebra.Expr) {
		pending = slices.DeleteFunc(pending, func(c condition) bool {
			if !ready(c) {
				return false
			}
			taken = append(taken, c.Expr)
			return true
		})
		return taken
	}
	var tree *algebra.Node
	var joined leafSet
	for _, in := range inputs {
		joined |= in.leaves
		ready := func(c condition) bool { return c.reads != 0 && c.reads.within(joined) }
		if in.kind == algebra.Inner {
			in.tree = algebra.Where(in.tree, take(func(c condition) bool { return ready(c) && c.reads.within(in.leaves) })...)
			in.on = take(func(c condition) bool { return ready(c) && !c.HasSubquery() })
		}
		if tree != nil {
			in.tree = algebra.New(&algebra.Join{Kind: in.kind, Conditions: in.on}, tree, in.tree)
		}
		tree = algebra.Where(in.tree, take(ready)...)
	}
	return algebra.Where(tree, exprsOf(pending)...)
}

func exprsOf(conditions []condition) []*algebra.Expr {
	exprs := make([]*algebra.Expr, len(conditions))
	for i, c := range conditions {
		exprs[i] = c.Expr
	}
	return exprs
}
