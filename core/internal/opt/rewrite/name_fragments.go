package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// nameFragments turns tableoid into a name at each fragment, since only its site knows what the number stands for.
//
// Identity: project(x, A union all B) = project(x, A) union all project(x, B).
// Precondition: x is tableoid::regclass, and the union is that of a table's fragments.
//
//	select tableoid::regclass, count(*) from orders group by 1   -- each fragment yields its name
var nameFragments = rule{"name-fragments", func(r *rewriter, root *algebra.Node) *algebra.Node {
	casts := map[algebra.ColumnID]*algebra.Expr{}
	for n := range root.Walk() {
		for _, e := range n.Exprs() {
			for part := range e.Walk() {
				if r.namesTable(part) {
					casts[part.Args[0].Column] = part
				}
			}
		}
	}
	if len(casts) == 0 {
		return root
	}
	names := map[algebra.ColumnID]algebra.ColumnID{}
	var visit func(*algebra.Node) *algebra.Node
	visit = func(n *algebra.Node) *algebra.Node {
		n = r.withNames(n.MapChildren(visit), casts, names)
		return n.MapExprs(func(e *algebra.Expr) *algebra.Expr {
			return e.Transform(func(part *algebra.Expr) *algebra.Expr {
				if r.namesTable(part) && names[part.Args[0].Column] != 0 {
					r.because("Only a fragment's own site can work out %s.", part)
					return r.q.Read(names[part.Args[0].Column])
				}
				return part
			})
		})
	}
	return pruneColumns.pass(r, visit(root))
}}

func (r *rewriter) namesTable(e *algebra.Expr) bool {
	return e.Kind == algebra.Cast && e.Type.Name == "regclass" && r.stored(e.Args[0]) && r.q.Columns[e.Args[0].Column].Stored.Name == "tableoid"
}

// withNames has a union of fragments yield the name for a tableoid, and a grouping by that keep it.
func (r *rewriter) withNames(n *algebra.Node, casts map[algebra.ColumnID]*algebra.Expr, names map[algebra.ColumnID]algebra.ColumnID) *algebra.Node {
	if op, ok := n.Op.(*algebra.Aggregate); ok {
		withName := func(keys []algebra.ColumnID) []algebra.ColumnID {
			for _, key := range keys {
				if names[key] != 0 {
					keys = append(slices.Clip(keys), names[key])
				}
			}
			return keys
		}
		grouped := &algebra.Aggregate{Keys: withName(op.Keys), Aggregates: op.Aggregates}
		for _, set := range op.Sets {
			grouped.Sets = append(grouped.Sets, withName(set))
		}
		return algebra.New(grouped, n.Inputs...)
	}
	at := slices.IndexFunc(n.Defines(), func(id algebra.ColumnID) bool { return casts[id] != nil })
	if at < 0 || !isFragmented(n) {
		return n
	}
	op, branches := *unionAll(n), slices.Clone(n.Inputs)
	oid := op.Columns[at]
	names[oid] = r.column("tableoid", casts[oid]).Column
	op.Columns, op.Sources = append(slices.Clip(op.Columns), names[oid]), slices.Clone(op.Sources)
	for i, sources := range op.Sources {
		name := r.column("tableoid", casts[oid].Substitute(map[algebra.ColumnID]*algebra.Expr{oid: r.q.Read(sources[at])}))
		branches[i], op.Sources[i] = algebra.Compute(branches[i], name), append(slices.Clip(sources), name.Column)
	}
	return algebra.New(&op, branches...)
}
