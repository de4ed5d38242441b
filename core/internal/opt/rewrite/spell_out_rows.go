package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// spellOutRows makes a table's whole row of its columns, so that it can be made at a site that lacks the table.
//
// Identity: a row of T is a record with T's columns, to whatever does not ask for its type by name.
// Precondition: the row is only counted, tested for NULL, or made into text or JSON.
//
//	select json_agg(p) from post p join ...   -- json_agg of a record of p.id, p.title and so on
//	select score(p) from post p join ...      -- stays: score takes a post
var spellOutRows = rule{"spell-out-rows", func(r *rewriter, root *algebra.Node) *algebra.Node {
	if !slices.ContainsFunc(r.q.Columns, algebra.Column.WholeRow) || !commonSites(root).none() {
		return root
	}
	plain, named := rowUses(root)
	return r.spelledOut(root, plain.Without(named).Without(r.q.OutputSet()))
}}

// rowUses returns the columns of unknown type that something takes as it would any record, and those that something else reads.
func rowUses(root *algebra.Node) (plain, named algebra.ColumnSet) {
	var visit func(e *algebra.Expr, takesAny bool)
	visit = func(e *algebra.Expr, takesAny bool) {
		switch {
		case isColumn(e) && takesAny && !e.Type.Known():
			plain.Add(e.Column)
		case isColumn(e):
			named.Add(e.Column)
		case e.Kind == algebra.Nested:
			for _, id := range e.Subquery.Columns {
				named.Add(id)
			}
		}
		for _, arg := range e.Args {
			visit(arg, takesAnyRecord(e))
		}
	}
	for n := range root.Walk() {
		for _, e := range n.Exprs() {
			visit(e, false)
		}
		if !isFragmented(n) {
			_, reads := n.Settings()
			for _, id := range reads {
				named.Add(id)
			}
		}
	}
	return plain, named
}

func takesAnyRecord(e *algebra.Expr) bool {
	functions := []string{
		"count", "concat", "format", "to_json", "to_jsonb", "row_to_json", "json_agg", "jsonb_agg", "json_object_agg", "jsonb_object_agg",
		"json_build_object", "jsonb_build_object", "json_build_array", "jsonb_build_array",
	}
	return e.Kind == algebra.Postfix || e.Kind == algebra.Cast && e.Type.Textual() ||
		e.Kind == algebra.Call && e.Call().Function.Name == "" && slices.Contains(functions, e.Name)
}

// isFragmented recognizes the union that readFragments makes of a table.
func isFragmented(n *algebra.Node) bool {
	return unionAll(n) != nil && all(n.Inputs, func(branch *algebra.Node) bool {
		scan, ok := unfiltered(branch).Op.(*algebra.Scan)
		return ok && scan.Fragment != nil
	})
}

func (r *rewriter) spelledOut(n *algebra.Node, rows algebra.ColumnSet) *algebra.Node {
	stored := unfiltered(n)
	i := slices.IndexFunc(stored.Defines(), func(id algebra.ColumnID) bool { return rows.Has(id) && r.q.Columns[id].WholeRow() })
	_, isScan := stored.Op.(*algebra.Scan)
	if i < 0 || !isScan && !isFragmented(stored) || r.q.Columns[stored.Defines()[i]].Table.Open {
		return n.MapChildren(func(child *algebra.Node) *algebra.Node { return r.spelledOut(child, rows) })
	}
	row := stored.Defines()[i]
	if n != stored && n.Reads().Has(row) {
		return n.MapChildren(func(child *algebra.Node) *algebra.Node { return r.spelledOut(child, rows) })
	}
	if n != stored {
		// The filter goes below the record, next to its table.
		below := r.spelledOut(n.Inputs[0], rows)
		if project, ok := below.Op.(*algebra.Project); ok {
			return algebra.Compute(n.WithInputs(below.Inputs[0]), project.Items...)
		}
		return n.WithInputs(below)
	}
	if slices.ContainsFunc(n.Inputs, r.readsRow) {
		return n
	}
	r.because("%s is made of its columns, which any site can take.", r.q.Read(row))
	n, fields := r.withFields(n, row)
	r.q.Columns[row] = algebra.Column{Name: r.q.Columns[row].Name}
	names := algebra.FieldNames(each(fields, func(id algebra.ColumnID) string { return r.q.Columns[id].Stored.Name }))
	return algebra.Compute(n, algebra.Item{Column: row, Expr: &algebra.Expr{Kind: algebra.Record, Args: r.q.ReadAll(fields), Detail: names}})
}

func (r *rewriter) readsRow(n *algebra.Node) bool {
	return slices.ContainsFunc(slices.Collect(n.Reads().All()), func(id algebra.ColumnID) bool { return r.q.Columns[id].WholeRow() })
}

// withFields returns a scan, or a union of filtered ones, that yields all the table's columns in place of a whole row.
func (r *rewriter) withFields(n *algebra.Node, row algebra.ColumnID) (_ *algebra.Node, fields []algebra.ColumnID) {
	if _, filters := n.Op.(*algebra.Filter); filters {
		below, fields := r.withFields(n.Inputs[0], row)
		return n.WithInputs(below), fields
	}
	whole, at := r.q.Columns[row], slices.Index(n.Defines(), row)
	columns := slices.Delete(slices.Clone(n.Defines()), at, at+1)
	var added []int
	for i, stored := range whole.Table.Columns {
		j := slices.IndexFunc(columns, func(id algebra.ColumnID) bool { return r.q.Columns[id].Stored == stored })
		if j < 0 {
			j, added = len(columns), append(added, i)
			columns = append(columns, r.q.AddColumn(algebra.Column{Relation: whole.Relation, Name: stored.Name, Type: stored.Type, Table: whole.Table, Stored: stored}))
		}
		fields = append(fields, columns[j])
	}
	if scan, ok := n.Op.(*algebra.Scan); ok {
		spelled := *scan
		spelled.Columns = columns
		return algebra.New(&spelled), fields
	}
	union, branches := &algebra.SetOp{Kind: algebra.Union, All: true, Columns: columns}, make([]*algebra.Node, len(n.Inputs))
	for b, sources := range unionAll(n).Sources {
		var own []algebra.ColumnID
		branches[b], own = r.withFields(n.Inputs[b], sources[at])
		more := each(added, func(i int) algebra.ColumnID { return own[i] })
		union.Sources = append(union.Sources, slices.Concat(sources[:at], sources[at+1:], more))
	}
	return algebra.New(union, branches...), fields
}
