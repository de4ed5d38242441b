package rewrite

import "github.com/planfront/planfront/core/internal/opt/algebra"

// secondRead copies a tree under other aliases, and returns the new column for each old one.
func (r *rewriter) secondRead(original *algebra.Node) (*algebra.Node, map[algebra.ColumnID]algebra.ColumnID) {
	const suffix = "_keys"
	tree, renamed := r.q.Copy(original)
	for n := range tree.Walk() {
		switch op := n.Op.(type) {
		case *algebra.Scan:
			op.Alias += suffix
		case *algebra.Ref:
			op.Alias += suffix
		default:
			continue
		}
		for _, id := range n.Defines() {
			r.q.Columns[id].Relation += suffix
		}
	}
	return tree, renamed
}

// narrowest returns the smallest part of n that yields every combination of the columns that n does.
func narrowest(n *algebra.Node, columns algebra.ColumnSet) *algebra.Node {
	for i, input := range n.Inputs {
		if !columns.SubsetOf(input.Output()) || addsNullsTo(n, i) {
			continue
		}
		part := narrowest(input, columns)
		if filter, ok := n.Op.(*algebra.Filter); ok && part == input {
			safe, _ := partition(filter.Conditions, func(e *algebra.Expr) bool {
				return e.Columns().SubsetOf(input.Output()) && !e.HasSubquery() && !e.Has(algebra.Volatile|algebra.MayFail)
			})
			return algebra.Where(input, safe...)
		}
		return part
	}
	return n
}

// addsNullsTo reports whether n may yield values in input i's columns that the input alone does not.
func addsNullsTo(n *algebra.Node, i int) bool {
	if op, ok := n.Op.(*algebra.Aggregate); ok {
		return op.Sets != nil
	}
	kind := joinKind(n)
	return kind == algebra.Full || i == 1 && (kind != algebra.Inner || n.Lateral())
}

// Repeatable reports whether running the tree twice gives the same rows.
func Repeatable(n *algebra.Node) bool {
	return !n.Has(algebra.Volatile|algebra.OrderSensitive) && !n.Contains(func(n *algebra.Node) bool {
		switch op := n.Op.(type) {
		case *algebra.Limit, *algebra.Window, *algebra.DistinctOn, *algebra.WorkTable:
			return true
		case *algebra.Aggregate:
			// A sum of floats depends on the order of its terms.
			return !all(op.Aggregates, func(item algebra.Item) bool {
				return item.Expr.Type.Name == "numeric" || equalIsIdentical(item.Expr.Type)
			})
		}
		return false
	})
}
