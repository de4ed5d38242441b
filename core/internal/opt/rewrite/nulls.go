package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// notNull returns columns that are NULL in none of the tree's rows.
func (r *rewriter) notNull(n *algebra.Node) algebra.ColumnSet {
	var columns algebra.ColumnSet
	switch op := n.Op.(type) {
	case *algebra.Scan:
		for _, id := range op.Columns {
			if stored := r.q.Columns[id].Stored; stored != nil && stored.NotNull {
				columns.Add(id)
			}
		}
	case *algebra.Filter:
		columns = r.notNull(n.Inputs[0]).Union(rejected(op.Conditions))
	case *algebra.Project:
		columns = withNeverNull(r.notNull(n.Inputs[0]), op.Items)
	case *algebra.Aggregate:
		if op.Sets == nil {
			columns = r.notNull(n.Inputs[0])
		}
		columns = withNeverNull(columns, op.Aggregates)
	case *algebra.Join:
		if op.Kind == algebra.Inner || op.Kind == algebra.Semi {
			columns = r.notNull(n.Inputs[0]).Union(r.notNull(n.Inputs[1])).Union(rejected(op.Conditions))
		} else if op.Kind != algebra.Full {
			columns = r.notNull(n.Inputs[0])
		}
	case *algebra.Sort, *algebra.Limit, *algebra.Window, *algebra.DistinctOn:
		columns = r.notNull(n.Inputs[0])
	case *algebra.SetOp:
		columns = r.notNullInBranches(n, op)
	}
	return columns.Intersection(n.Output())
}

func (r *rewriter) notNullInBranches(n *algebra.Node, op *algebra.SetOp) algebra.ColumnSet {
	var nullable algebra.ColumnSet
	for i, input := range n.Inputs {
		notNull := r.notNull(input)
		for position, source := range op.Sources[i] {
			if !notNull.Has(source) {
				nullable.Add(op.Columns[position])
			}
		}
	}
	return n.Output().Without(nullable)
}

func withNeverNull(notNull algebra.ColumnSet, items []algebra.Item) algebra.ColumnSet {
	columns := slices.Clone(notNull)
	for _, item := range items {
		// Set-returning functions side by side pad each other with NULLs.
		if !isVolatile(item.Expr) && item.Expr.NeverNull(notNull) {
			columns.Add(item.Column)
		}
	}
	return columns
}

// rejected returns the columns that cannot be NULL where the conditions hold.
func rejected(conditions []*algebra.Expr) algebra.ColumnSet {
	var columns algebra.ColumnSet
	for _, e := range conditions {
		for id := range e.Columns().All() {
			if e.RejectsNulls(bitset.Of(id)) {
				columns.Add(id)
			}
		}
	}
	return columns
}
