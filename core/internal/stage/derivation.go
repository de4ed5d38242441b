package stage

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// collation is the one that a value would have in one database holding every table.
// The zero value is the client's default, which any other overrules.
type collation struct {
	// absent is set for what is no text, and for a literal whose type is still open.
	absent bool
	// locale is set for the default collation of a site that differs from the client.
	locale string
	// named is set for a collation that a column or the query names. It travels with the value.
	named bool
	// tentative is set when the value's type is unknown, and so whether it has a collation at all.
	tentative bool
	// unknown is set when it cannot be told, or two sites' collations meet.
	unknown bool
}

var noCollation = collation{absent: true}

// with derives the collation of an operation on two values, as PostgreSQL does.
func (c collation) with(other collation) collation {
	switch {
	case c.named, other.absent:
		return c
	case other.named, c.absent, c == collation{}:
		return other
	case other == collation{}:
		return c
	}
	return collation{locale: c.locale, tentative: c.tentative && other.tentative, unknown: c.unknown || other.unknown || c.locale != other.locale}
}

// derivation follows collations from the tables into every column of a plan.
type derivation struct {
	query   *algebra.Query
	columns map[algebra.ColumnID]collation
	// families holds those of the computed columns.
	families map[algebra.ColumnID]family
	// recursions holds the columns that start the innermost recursion of each name.
	recursions map[string][]algebra.ColumnID
}

func derive(q *algebra.Query, root *algebra.Node) *derivation {
	d := &derivation{query: q, columns: map[algebra.ColumnID]collation{}, families: map[algebra.ColumnID]family{}, recursions: map[string][]algebra.ColumnID{}}
	d.visit(root)
	return d
}

func (d *derivation) visit(n *algebra.Node) {
	if op, ok := n.Op.(*algebra.Recursive); ok {
		defer func(outer []algebra.ColumnID) { d.recursions[op.Name] = outer }(d.recursions[op.Name])
		d.recursions[op.Name] = op.Sources[0]
	}
	for _, child := range n.Children() {
		d.visit(child)
	}
	switch op := n.Op.(type) {
	case *algebra.Scan:
		d.scan(op)
	case *algebra.Project:
		d.compute(op.Items...)
	case *algebra.Aggregate:
		d.compute(op.Aggregates...)
	case *algebra.Window:
		for _, f := range op.Functions {
			d.compute(f.Item)
		}
	case *algebra.SetOp:
		d.pass(op.Columns, op.Sources...)
	case *algebra.Recursive:
		d.pass(op.Columns, op.Sources...)
	case *algebra.WorkTable:
		d.pass(op.Columns, d.recursions[op.Name])
	case *algebra.Ref:
		d.pass(op.Columns, op.Sources)
	case *algebra.Values:
		for i, id := range op.Columns {
			values := noCollation
			for _, row := range op.Rows {
				values, d.families[id] = values.with(d.of(row[i])), max(d.families[id], d.familyOf(row[i]))
			}
			d.columns[id] = d.result(d.query.Read(id), values)
		}
	case *algebra.Function:
		for _, id := range op.Columns {
			if len(op.Calls) == 1 && id == op.Columns[0] {
				d.families[id] = d.familyOf(op.Calls[0])
			}
			d.columns[id] = d.result(d.query.Read(id), d.common(op.Calls...))
		}
	}
}

func (d *derivation) scan(op *algebra.Scan) {
	for _, id := range op.Columns {
		if column := d.query.Columns[id]; !column.WholeRow() {
			d.columns[id] = declared(column.Stored.Type)
			continue
		}
		for _, field := range op.Table.Columns {
			if own := declared(field.Type); !own.named {
				own.tentative = own.locale != ""
				d.columns[id] = d.columns[id].with(own)
			}
		}
	}
}

func declared(t catalog.Type) collation {
	if locale, ok := t.Locale(); ok {
		return collation{locale: locale, tentative: !t.Textual(), unknown: locale == ""}
	}
	return collation{named: t.Collation != "", absent: !t.MayHaveCollation()}
}

func (d *derivation) compute(items ...algebra.Item) {
	for _, item := range items {
		d.families[item.Column] = d.familyOf(item.Expr)
		d.columns[item.Column] = d.of(item.Expr)
		if item.Expr.Untyped() {
			d.columns[item.Column] = collation{}
		}
	}
}

func (d *derivation) pass(columns []algebra.ColumnID, sources ...[]algebra.ColumnID) {
	for i, id := range columns {
		passed := noCollation
		for _, source := range sources {
			passed, d.families[id] = passed.with(d.columns[source[i]]), max(d.families[id], d.familyOf(d.query.Read(source[i])))
		}
		d.columns[id] = passed
		if !d.query.Columns[id].Type.MayHaveCollation() {
			d.columns[id] = noCollation
		}
	}
}

// of returns the collation of an expression's value.
func (d *derivation) of(e *algebra.Expr) collation {
	switch {
	case e.Kind == algebra.ColumnRef:
		return d.columns[e.Column]
	case e.Untyped(), !e.Type.MayHaveCollation(), !e.Type.Known() && neverText(e):
		return noCollation
	case e.Kind == algebra.Nested:
		return d.columns[e.Subquery.Columns[0]]
	case e.Kind == algebra.Collate && !isSiteCollation(e):
		// "default" overrules the others too, and is another collation at each site.
		if e.Detail.(algebra.Collation).Name.Name == "default" {
			return collation{unknown: d.of(e.Args[0]).locale != ""}
		}
		return collation{named: true}
	case e.IsRow():
		return d.ofFields(e.Args)
	}
	inputs := d.common(valueArgs(e)...)
	if !e.Type.Known() && preservesType(e) {
		return inputs
	}
	inputs.unknown = inputs.unknown || inputs.tentative && !preservesType(e)
	return d.result(e, inputs)
}

// isSiteCollation reports whether e names the collation that a text has by default at another site.
func isSiteCollation(e *algebra.Expr) bool {
	c, ok := e.Detail.(algebra.Collation)
	return ok && c.Implicit
}

// ofFields returns the collation of a record, each of whose fields keeps its own.
func (d *derivation) ofFields(fields []*algebra.Expr) collation {
	all := d.common(slices.DeleteFunc(slices.Clone(fields), func(e *algebra.Expr) bool { return d.of(e).named })...)
	all.tentative = all.locale != ""
	all.unknown = all.unknown || all.tentative && slices.ContainsFunc(fields, func(e *algebra.Expr) bool { return d.of(e) == collation{} })
	return all
}

// result returns the collation that a function's result takes from its inputs.
func (d *derivation) result(e *algebra.Expr, inputs collation) collation {
	if !e.Type.MayHaveCollation() || d.familyOf(e) == jsonbFamily {
		return noCollation
	}
	inputs.absent, inputs.tentative = false, inputs.locale != "" && !d.isText(e)
	return inputs
}

func (d *derivation) common(exprs ...*algebra.Expr) collation {
	c := noCollation
	for _, e := range exprs {
		c = c.with(d.of(e))
	}
	return c
}

// valueArgs leaves out the arguments that only steer: a CASE's tests, and an aggregate's order and filter.
func valueArgs(e *algebra.Expr) []*algebra.Expr {
	if e.IsCase() {
		return e.Results()
	}
	call := e.Call()
	direct, keys, _ := call.Split(e.Args)
	if call.WithinGroup {
		return append(direct, keys...)
	}
	return direct
}
