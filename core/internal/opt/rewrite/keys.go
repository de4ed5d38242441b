package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// atMostOneRow reports whether the tree yields at most one row for any values of its free columns.
func (r *rewriter) atMostOneRow(n *algebra.Node) bool { return r.unique(n, nil) }

// exactlyOneRow reports whether the tree yields one row whatever the tables hold.
func exactlyOneRow(n *algebra.Node) bool {
	switch op := n.Op.(type) {
	case *algebra.Aggregate:
		return op.Scalar()
	case *algebra.Values:
		return len(op.Rows) == 1
	case *algebra.Project:
		return !slices.ContainsFunc(op.Items, isVolatileItem) && exactlyOneRow(n.Inputs[0])
	}
	return false
}

// matchesOnce reports whether each row of a join's left input has at most one match.
func (r *rewriter) matchesOnce(right *algebra.Node, conditions []*algebra.Expr) bool {
	return r.atMostOneRow(algebra.Where(right, conditions...))
}

// unique reports whether at most one row has any given values, other than NULL, in the known columns.
func (r *rewriter) unique(n *algebra.Node, known algebra.ColumnSet) bool {
	switch op := n.Op.(type) {
	case *algebra.Scan:
		isKnown := func(c *catalog.Column) bool {
			return slices.ContainsFunc(op.Columns, func(id algebra.ColumnID) bool { return known.Has(id) && r.q.Columns[id].Stored == c })
		}
		return slices.ContainsFunc(op.Table.Keys, func(key []*catalog.Column) bool { return all(key, isKnown) })
	case *algebra.Values:
		return len(op.Rows) <= 1
	case *algebra.Filter:
		return r.uniqueJoin(n, known)
	case *algebra.Project:
		return !slices.ContainsFunc(op.Items, isVolatileItem) && r.unique(n.Inputs[0], known)
	case *algebra.Join:
		if op.Kind == algebra.Inner {
			return !n.Lateral() && r.uniqueJoin(n, known)
		}
		return op.Kind != algebra.Full && r.unique(n.Inputs[0], known) && (op.Kind != algebra.Left || r.matchesOnce(n.Inputs[1], op.Conditions))
	case *algebra.Aggregate:
		return op.Sets == nil && bitset.Of(op.Keys...).SubsetOf(known.Union(fixed(n.Inputs[0])))
	case *algebra.DistinctOn:
		return all(op.Keys, isColumn) && algebra.ColumnsOf(op.Keys...).SubsetOf(known.Union(fixed(n.Inputs[0]))) || r.unique(n.Inputs[0], known)
	case *algebra.Limit:
		count, ok := literalCount(op.Count)
		return ok && count <= 1 && !op.WithTies || r.unique(n.Inputs[0], known)
	case *algebra.Sort, *algebra.Window:
		return r.unique(n.Inputs[0], known)
	case *algebra.SetOp:
		return !op.All && bitset.Of(op.Columns...).SubsetOf(known)
	}
	return false
}

// uniqueJoin pins down one input after another: a key fixes its row, and that row's columns fix others by equality.
func (r *rewriter) uniqueJoin(n *algebra.Node, known algebra.ColumnSet) bool {
	open, conditions := innerJoins(n)
	known = slices.Clone(known)
	for before := len(open) + 1; len(open) > 0 && len(open) < before; {
		before = len(open)
		known.AddAll(equated(conditions, n.Output().Without(known)))
		open = slices.DeleteFunc(open, func(input *algebra.Node) bool {
			pinned := r.unique(input, known)
			if pinned {
				known.AddAll(input.Output())
			}
			return pinned
		})
	}
	return len(open) == 0
}

// fixed returns columns that hold one value in all of the tree's rows.
func fixed(n *algebra.Node) algebra.ColumnSet {
	if _, isProject := n.Op.(*algebra.Project); isProject {
		return fixed(n.Inputs[0])
	}
	_, conditions := innerJoins(n)
	return equated(conditions, n.Output())
}

// equated returns those of the varying columns that a condition sets equal to something that does not vary.
func equated(conditions []*algebra.Expr, varying algebra.ColumnSet) algebra.ColumnSet {
	var columns algebra.ColumnSet
	for _, e := range conditions {
		if !isEquality(e) {
			continue
		}
		for i, side := range e.Args {
			if other := e.Args[1-i]; isColumn(side) && comparesAsItself(side, other) && !isVolatile(other) && !reading(varying)(other) {
				columns.Add(side.Column)
			}
		}
	}
	return columns
}
