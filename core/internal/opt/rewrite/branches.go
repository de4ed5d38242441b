package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// unionAll returns n's operator if it is a UNION ALL, and else nil.
func unionAll(n *algebra.Node) *algebra.SetOp {
	if op, ok := n.Op.(*algebra.SetOp); ok && op.Kind == algebra.Union && op.All {
		return op
	}
	return nil
}

// uniformColumns returns the columns of a set operation that have one type in all branches.
// Any other is converted on its way up, and may then compare differently.
func (r *rewriter) uniformColumns(op *algebra.SetOp) algebra.ColumnSet {
	var uniform algebra.ColumnSet
	for position, id := range op.Columns {
		c := r.q.Columns[id]
		if all(op.Sources, func(sources []algebra.ColumnID) bool {
			source := r.q.Columns[sources[position]]
			return source.Type == c.Type && (c.Type.Known() || c.Stored != nil && c.Stored == source.Stored)
		}) {
			uniform.Add(id)
		}
	}
	return uniform
}

// inBranch maps a set operation's columns to those of one branch.
func (r *rewriter) inBranch(op *algebra.SetOp, branch int) map[algebra.ColumnID]*algebra.Expr {
	values := map[algebra.ColumnID]*algebra.Expr{}
	for position, id := range op.Columns {
		values[id] = r.q.Read(op.Sources[branch][position])
	}
	return values
}

// unionOf returns a UNION ALL that defines the given columns. Each branch is a
// copy of one of the trees, all of which yield those columns.
func (r *rewriter) unionOf(columns []algebra.ColumnID, trees []*algebra.Node) *algebra.Node {
	if len(trees) == 1 {
		return trees[0]
	}
	op, branches := &algebra.SetOp{Kind: algebra.Union, All: true, Columns: columns}, make([]*algebra.Node, len(trees))
	for i, tree := range trees {
		var renamed map[algebra.ColumnID]algebra.ColumnID
		branches[i], renamed = r.q.Copy(tree)
		op.Sources = append(op.Sources, each(columns, func(id algebra.ColumnID) algebra.ColumnID { return renamed[id] }))
	}
	return algebra.New(op, branches...)
}

// branchesOf is the inverse of unionOf: it returns each branch of a UNION ALL as
// a tree that yields the union's own columns. It returns nil if their types differ.
func (r *rewriter) branchesOf(n *algebra.Node) []*algebra.Node {
	op := unionAll(n)
	if op == nil || !n.Output().SubsetOf(r.uniformColumns(op)) || slices.ContainsFunc(n.Inputs, yieldsUntyped) {
		return nil
	}
	trees := make([]*algebra.Node, len(n.Inputs))
	for i, branch := range n.Inputs {
		renamed := map[algebra.ColumnID]algebra.ColumnID{}
		var aliases []algebra.Item
		for position, source := range op.Sources[i] {
			// A scan can only define a column that stands for the same stored one.
			if id := op.Columns[position]; r.q.Columns[id].Stored != nil && r.q.Columns[id].Stored == r.q.Columns[source].Stored {
				renamed[source] = id
			} else {
				aliases = append(aliases, algebra.Item{Column: id, Expr: r.q.Read(source)})
			}
		}
		trees[i] = algebra.Compute(branch, aliases...).Rename(renamed)
	}
	return trees
}

// yieldsUntyped reports whether a branch of a set operation selects a literal that takes its type
// from the other branches. Any operator put above the literal would make it text.
func yieldsUntyped(branch *algebra.Node) bool {
	if op, ok := branch.Op.(*algebra.Project); ok {
		return slices.ContainsFunc(op.Items, func(item algebra.Item) bool { return item.Expr.Untyped() })
	}
	return len(branch.Inputs) == 1 && yieldsUntyped(branch.Inputs[0])
}

// takesFilter reports whether a filter can enter a branch without coming to rest above an untyped literal.
func takesFilter(branch *algebra.Node) bool {
	if op, ok := branch.Op.(*algebra.Project); ok {
		return all(op.Items, func(item algebra.Item) bool { return item.Expr.Untyped() || inlinable(item.Expr) })
	}
	return !yieldsUntyped(branch)
}
