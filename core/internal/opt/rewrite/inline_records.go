package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// inlineRecords gives each reader its own copy of a CTE that may yield a record, which no stage can hand to another but as text.
//
// Identity: with t as (A) B = B with A in place of each t.
// Precondition: A gives the same rows each time.
//
//	with t as materialized (select row(a, b) r ...) select to_json(r) from t ...   -- reads the subquery
//	the same with random() in t   -- stays
var inlineRecords = rule{"inline-records", func(r *rewriter, root *algebra.Node) *algebra.Node {
	with, ok := root.Op.(*algebra.With)
	if !ok {
		return root
	}
	inputs, inlined := slices.Clone(root.Inputs), map[algebra.CTEID]*algebra.Node{}
	for i := range inputs {
		inputs[i] = r.withCopies(inputs[i], inlined)
		if i < len(with.CTEs) && r.mayYieldRecord(inputs[i], with.CTEs[i].Columns) && Repeatable(inputs[i]) {
			inlined[with.CTEs[i].ID] = inputs[i]
		}
	}
	return root.WithInputs(inputs...)
}}

func (r *rewriter) mayYieldRecord(tree *algebra.Node, columns []algebra.ColumnID) bool {
	isRecord := func(e *algebra.Expr) bool {
		return e.IsRow() || e.Kind == algebra.Record || isColumn(e) && r.q.Columns[e.Column].WholeRow()
	}
	untyped, _ := partition(columns, func(id algebra.ColumnID) bool { return !r.q.Columns[id].Type.Known() })
	return slices.ContainsFunc(r.q.ReadAll(untyped), isRecord) || untyped != nil && tree.Contains(func(n *algebra.Node) bool {
		return conditionsOf(n) == nil && slices.ContainsFunc(n.Exprs(), func(e *algebra.Expr) bool { return e.Contains(isRecord) })
	})
}

func (r *rewriter) withCopies(n *algebra.Node, ctes map[algebra.CTEID]*algebra.Node) *algebra.Node {
	ref, ok := n.Op.(*algebra.Ref)
	if !ok || ctes[ref.CTE] == nil || !r.mayCopy(ctes[ref.CTE]) {
		return n.MapChildren(func(child *algebra.Node) *algebra.Node { return r.withCopies(child, ctes) })
	}
	r.because("A WITH query may yield a record, which cannot be stored, so each reader computes it.")
	tree, renamed := r.q.Copy(ctes[ref.CTE])
	items := make([]algebra.Item, len(ref.Columns))
	for i, id := range ref.Columns {
		items[i] = algebra.Item{Column: id, Expr: r.q.Read(renamed[ref.Sources[i]])}
	}
	// No filter passes an offset, as none passed the CTE.
	return algebra.Compute(algebra.New(&algebra.Limit{Offset: algebra.Integer(0)}, tree), items...)
}
