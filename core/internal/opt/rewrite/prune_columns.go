package rewrite

import (
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// pruneColumns drops the columns that nothing reads, so that they are neither computed nor sent.
//
// Identity: an operator that defines a column which nothing above reads is the operator without it.
// Precondition: the column is not volatile, nor a key of a grouping or of a set operation other than UNION ALL.
//
//	select a from (select a, b, sum(c) from t group by a, b) s      -- drops the sum and c, but groups by b
//	select a from (select a, b from t union select a, b from u) s   -- keeps b, which tells rows apart
var pruneColumns = rule{"prune-columns", withNeeds((*rewriter).prune)}

func (r *rewriter) prune(n *algebra.Node, needed algebra.ColumnSet) *algebra.Node {
	if all(n.Defines(), needed.Has) {
		return n
	}
	pruned := withoutUnneeded(n, needed)
	dropped := n.Output().Without(pruned.Output())
	if dropped.Empty() {
		return n
	}
	r.because("Nothing reads %s, so it is neither computed nor sent.", r.q.Read(dropped.First()))
	return pruned
}

func withoutUnneeded(n *algebra.Node, needed algebra.ColumnSet) *algebra.Node {
	kept := func(item algebra.Item) bool { return needed.Has(item.Column) || isVolatile(item.Expr) }
	switch op := n.Op.(type) {
	case *algebra.Scan:
		scan := *op
		scan.Columns = passing(op.Columns, needed.Has)
		return algebra.New(&scan)
	case *algebra.Ref:
		return algebra.New(&algebra.Ref{
			CTE: op.CTE, Alias: op.Alias, Columns: beside(op.Columns, op.Columns, needed), Sources: beside(op.Sources, op.Columns, needed),
		})
	case *algebra.Project:
		return algebra.Compute(n.Inputs[0], passing(op.Items, kept)...)
	case *algebra.Aggregate:
		return algebra.New(&algebra.Aggregate{Keys: op.Keys, Sets: op.Sets, Aggregates: passing(op.Aggregates, kept)}, n.Inputs...)
	case *algebra.Window:
		if functions := passing(op.Functions, func(f algebra.WindowFunction) bool { return kept(f.Item) }); functions != nil {
			return algebra.New(&algebra.Window{Functions: functions}, n.Inputs...)
		}
		return n.Inputs[0]
	case *algebra.SetOp:
		if unionAll(n) != nil {
			union := &algebra.SetOp{Kind: op.Kind, All: true, Columns: beside(op.Columns, op.Columns, needed)}
			for _, sources := range op.Sources {
				union.Sources = append(union.Sources, beside(sources, op.Columns, needed))
			}
			return algebra.New(union, n.Inputs...)
		}
	}
	return n
}

// beside returns the members of list whose counterparts in columns are needed.
func beside(list, columns []algebra.ColumnID, needed algebra.ColumnSet) []algebra.ColumnID {
	var kept []algebra.ColumnID
	for i, id := range columns {
		if needed.Has(id) {
			kept = append(kept, list[i])
		}
	}
	return kept
}
