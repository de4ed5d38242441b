package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// decorrelator lifts a subquery's uses of outer columns to its top, where they become join conditions.
//
// They pass filters, projections and inner joins freely. They pass an operator
// that works on many rows at once only as equalities, whose inner columns then
// become extra keys of that operator; see toKeys.
type decorrelator struct {
	*rewriter
	// left provides outer, the columns that the subquery reads.
	left  *algebra.Node
	outer algebra.ColumnSet
	// inspected are the outer columns of which the subquery could tell equal values apart.
	inspected algebra.ColumnSet
	reach     reach
	// guarded maps each grouping that takes only the rows that match an outer one to the input of that semijoin.
	guarded map[*algebra.Node]*algebra.Node
	// failed is set at the first obstacle. What is built after that is thrown away.
	failed bool
}

func newDecorrelator(r *rewriter, left, right *algebra.Node, rows reach) *decorrelator {
	d := &decorrelator{rewriter: r, left: left, outer: right.Free().Intersection(left.Output()), reach: rows, guarded: map[*algebra.Node]*algebra.Node{}}
	if d.outer.Empty() {
		return d
	}
	for n := range right.Walk() {
		for _, e := range n.Exprs() {
			d.inspected.AddAll(inspected(e))
		}
	}
	return d
}

// lifted stands for a correlated tree: for any outer row, the tree's rows are
// those of node that satisfy on, with the items added.
type lifted struct {
	// node reads no outer column.
	node  *algebra.Node
	on    []*algebra.Expr
	items []algebra.Item
	// total marks an aggregate without GROUP BY. Where no row of node satisfies
	// on, a row of NULLs stands in. The row then counts if it satisfies having.
	total  bool
	having []*algebra.Expr
}

func (l lifted) inline(e *algebra.Expr) *algebra.Expr { return e.Substitute(valuesOf(l.items)) }

func (d *decorrelator) correlated(e *algebra.Expr) bool { return e.Columns().Intersects(d.outer) }

// refuseIf notes an obstacle.
func (d *decorrelator) refuseIf(obstacle bool) { d.failed = d.failed || obstacle }

func (d *decorrelator) lift(n *algebra.Node) lifted {
	if d.failed || !n.Free().Intersects(d.outer) {
		return lifted{node: n}
	}
	switch op := n.Op.(type) {
	case *algebra.Filter:
		l := d.lift(n.Inputs[0])
		staying := d.restrict(&l, op.Conditions)
		l.node = algebra.Where(l.node, staying...)
		return l
	case *algebra.Project:
		return d.compute(d.lift(n.Inputs[0]), op.Items)
	case *algebra.Sort:
		// An operator that counts on the order finds it in the tree as written.
		return d.lift(n.Inputs[0])
	case *algebra.Values:
		return d.liftRow(op)
	case *algebra.Join:
		return d.liftJoin(n, op)
	case *algebra.Aggregate:
		return d.liftAggregate(n)
	case *algebra.Window:
		return d.liftWindow(n)
	case *algebra.DistinctOn:
		return d.liftDistinctOn(n)
	case *algebra.Limit:
		return d.liftLimit(n, op)
	case *algebra.SetOp:
		return d.liftSetOp(n, op)
	}
	d.failed = true
	return lifted{node: n}
}

// restrict adds to l the conditions that must be lifted, and returns the others.
func (d *decorrelator) restrict(l *lifted, conditions []*algebra.Expr) (staying []*algebra.Expr) {
	for _, e := range conditions {
		e = l.inline(e)
		switch {
		case l.total:
			l.having = append(slices.Clip(l.having), e)
		case d.correlated(e):
			l.on = append(slices.Clip(l.on), e)
		default:
			staying = append(staying, e)
			continue
		}
		d.refuseIf(e.HasSubquery())
	}
	return staying
}

// compute adds items, and defers those that need the outer row or could fail on rows that match none.
func (d *decorrelator) compute(l lifted, items []algebra.Item) lifted {
	deferred, computed := partition(mapItems(items, l.inline), func(item algebra.Item) bool {
		return l.total || d.correlated(item.Expr) || item.Expr.Has(algebra.MayFail)
	})
	d.refuseIf(!all(deferred, func(item algebra.Item) bool { return inlinable(item.Expr) }))
	if !d.failed {
		l.node, l.items = algebra.Compute(l.node, computed...), slices.Concat(l.items, deferred)
	}
	return l
}

func (d *decorrelator) liftRow(op *algebra.Values) lifted {
	d.refuseIf(len(op.Rows) != 1 || slices.ContainsFunc(op.Rows[0], (*algebra.Expr).Untyped))
	items := make([]algebra.Item, len(op.Columns))
	for i, id := range op.Columns {
		items[i] = algebra.Item{Column: id, Expr: op.Rows[0][i]}
	}
	return d.compute(lifted{node: algebra.New(&algebra.Values{Rows: [][]*algebra.Expr{{}}})}, items)
}

func (d *decorrelator) liftJoin(n *algebra.Node, op *algebra.Join) lifted {
	d.refuseIf(op.Kind == algebra.Full)
	left, right := d.partial(d.lift(n.Inputs[0])), n.Inputs[1]
	if op.Kind == algebra.Inner && !n.Lateral() {
		other := d.partial(d.lift(right))
		l := lifted{on: slices.Concat(left.on, other.on), items: slices.Concat(left.items, other.items)}
		l.node = join(algebra.Inner, left.node, other.node, d.restrict(&l, op.Conditions)...)
		return l
	}
	// The other joins keep or pad a left row by looking at all right rows, so whatever
	// decides a match must be among the left row's columns.
	reads := n.Reads().Union(right.Free())
	if !reads.Intersects(d.outer.Union(columnsOf(left.items))) {
		left.node = n.WithInputs(left.node, right)
		return left
	}
	s := d.toKeys(left, reads)
	n = s.over(n.WithInputs(s.node, right.Substitute(s.substitutes)))
	s.node = n
	if n.Lateral() && !d.failed {
		joined, items := d.flatten(n.Inputs[0], *n.Op.(*algebra.Join), n.Inputs[1], askedRows)
		d.refuseIf(joined == nil)
		if joined != nil {
			s.node = algebra.Compute(joined, items...)
		}
	}
	return s.lifted
}

// partial returns l in a form that is not total.
func (d *decorrelator) partial(l lifted) lifted {
	if l.total {
		return d.toKeys(l, nil).lifted
	}
	return l
}
