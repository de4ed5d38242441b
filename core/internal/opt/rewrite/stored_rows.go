package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// source is a table of which each row of some tree carries one row.
type source struct {
	// node is a scan, or the union of the table's fragments.
	node  *algebra.Node
	table *catalog.Table
	// filters hold for each row that comes from it.
	filters []*algebra.Expr
	// padded is set when an outer join may put NULLs in place of its row.
	padded bool
}

// appendSources adds the tables whose rows reach the top of n whole, so that their keys could come along.
// What the operators above n do to them is in above.
func (r *rewriter) appendSources(found []source, n *algebra.Node, above source) []source {
	above.node, above.table = n, r.tableOf(n)
	if above.table != nil {
		return append(found, above)
	}
	switch op := n.Op.(type) {
	case *algebra.Project:
		return r.appendSources(found, n.Inputs[0], above)
	case *algebra.Filter:
		above.filters = slices.Concat(above.filters, op.Conditions)
		return r.appendSources(found, n.Inputs[0], above)
	case *algebra.Join:
		above.padded = above.padded || op.Kind == algebra.Full
		found = r.appendSources(found, n.Inputs[0], above)
		if op.Kind == algebra.Inner || op.Kind == algebra.Left || op.Kind == algebra.Full {
			above.padded = above.padded || op.Kind == algebra.Left
			return r.appendSources(found, n.Inputs[1], above)
		}
	}
	return found
}

// tableOf returns the table that n scans or gathers the fragments of, or nil.
func (r *rewriter) tableOf(n *algebra.Node) *catalog.Table {
	if scan, ok := n.Op.(*algebra.Scan); ok {
		return scan.Table
	}
	union := unionAll(n)
	if union == nil || len(union.Columns) == 0 {
		return nil
	}
	table := r.q.Columns[union.Columns[0]].Table
	for i, branch := range n.Inputs {
		scan, ok := unfiltered(branch).Op.(*algebra.Scan)
		same := func(own, from algebra.ColumnID) bool { return r.q.Columns[own].Stored == r.q.Columns[from].Stored }
		if !ok || scan.Fragment == nil || scan.Table != table || !slices.EqualFunc(union.Columns, union.Sources[i], same) {
			return nil
		}
	}
	return table
}

func unfiltered(n *algebra.Node) *algebra.Node {
	if _, ok := n.Op.(*algebra.Filter); ok {
		return unfiltered(n.Inputs[0])
	}
	return n
}

// columnFor returns that of a table's columns which stands for a stored one.
func (r *rewriter) columnFor(columns []algebra.ColumnID, stored *catalog.Column) (algebra.ColumnID, bool) {
	i := slices.IndexFunc(columns, func(id algebra.ColumnID) bool { return r.q.Columns[id].Stored == stored })
	if i < 0 {
		return 0, false
	}
	return columns[i], true
}

// withKey returns the tree with the source that defines a column yielding a key as well, and the key's columns.
func (r *rewriter) withKey(tree *algebra.Node, of algebra.ColumnID, key []*catalog.Column) (_ *algebra.Node, columns []algebra.ColumnID) {
	defines := func(n *algebra.Node) bool { return slices.Contains(n.Defines(), of) }
	tree = mapTopmost(tree, defines, func(n *algebra.Node) *algebra.Node {
		for _, stored := range key {
			var id algebra.ColumnID
			n, id = r.withColumn(n, stored)
			columns = append(columns, id)
		}
		return n
	})
	return tree, columns
}

// withColumn makes a source's node, or a branch of one, yield a stored column.
func (r *rewriter) withColumn(n *algebra.Node, stored *catalog.Column) (*algebra.Node, algebra.ColumnID) {
	if id, ok := r.columnFor(n.Defines(), stored); ok {
		return n, id
	}
	switch op := n.Op.(type) {
	case *algebra.Scan:
		scan, id := *op, r.columnOf(op, stored)
		scan.Columns = append(slices.Clip(op.Columns), id)
		return algebra.New(&scan), id
	case *algebra.SetOp:
		union, branches := &algebra.SetOp{Kind: op.Kind, All: op.All}, make([]*algebra.Node, len(n.Inputs))
		var id algebra.ColumnID
		for i, input := range n.Inputs {
			branches[i], id = r.withColumn(input, stored)
			union.Sources = append(union.Sources, append(slices.Clip(op.Sources[i]), id))
		}
		id = r.q.AddColumn(r.q.Columns[id])
		union.Columns = append(slices.Clip(op.Columns), id)
		return algebra.New(union, branches...), id
	}
	input, id := r.withColumn(n.Inputs[0], stored)
	return n.WithInputs(input), id
}
