package bind

import (
	"cmp"
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/sql/parse"
)

// shape is what is known of the rows that a function yields.
type shape struct {
	// columns are the leading ones. One without a name takes the alias.
	columns []*catalog.Column
	// open is set when there may be others.
	open bool
}

func scalarShape(t catalog.Type) shape { return shape{columns: []*catalog.Column{{Type: t}}} }

// functionTable binds functions in FROM, which are always lateral.
func (b *binder) functionTable(from *ast.RangeFunction, s *scope) *relation {
	defer s.level.enter("functions in FROM")()
	op := &algebra.Function{Ordinality: from.GetOrdinality()}
	var all shape
	for _, entry := range from.GetFunctions() {
		call, definitions := entry.GetList().GetItems()[0], entry.GetList().GetItems()[1].GetList().GetItems()
		if definitions == nil {
			definitions = from.GetColdeflist()
		}
		e := b.expr(call, s)
		own := b.shapeOf(call, e, definitions)
		op.Alias = cmp.Or(op.Alias, from.GetAlias().GetAliasname(), b.columnName(call))
		op.Calls, op.Definitions = append(op.Calls, e), append(op.Definitions, b.definitionList(definitions))
		for _, c := range own.columns {
			if c.Name == "" && (len(own.columns) > 1 || len(from.GetFunctions()) > 1) {
				c.Name = b.columnName(call)
			}
		}
		if all.open || own.open && op.Ordinality {
			b.approximate("the columns of function %s are unknown", b.columnName(call))
		}
		all = shape{append(all.columns, own.columns...), all.open || own.open}
	}
	return b.functionRelation(op, all, parse.Strings(from.GetAlias().GetColnames()))
}

func (b *binder) functionRelation(op *algebra.Function, s shape, names []string) *relation {
	scalar := len(s.columns) == 1 && s.columns[0].Name == "" && !op.Ordinality
	if op.Ordinality {
		s.columns = append(s.columns, &catalog.Column{Name: "ordinality", Type: algebra.Bigint})
	}
	// Even a function of unknown shape has a first column, which SQL needs named.
	for s.open && len(s.columns) < max(1, len(names)) {
		s.columns = append(s.columns, &catalog.Column{})
	}
	r := &relation{alias: op.Alias, table: table{node: algebra.New(op)}}
	for _, c := range s.columns {
		name := cmp.Or(c.Name, op.Alias)
		op.Columns = append(op.Columns, b.q.AddColumn(algebra.Column{Relation: op.Alias, Name: name, Type: c.Type}))
		r.fields = append(r.fields, field{name: name, expr: b.q.Read(op.Columns[len(op.Columns)-1])})
	}
	r.fields = b.renamed(r.fields, names, nowhere)
	for i, name := range names {
		b.q.Columns[op.Columns[i]].Name = name
	}
	if scalar {
		r.row = r.fields[0].expr
	}
	if s.open {
		r.fields = append(r.fields[:len(names):len(names)], b.unlistedColumns(op))
	}
	return r
}

// unlistedColumns stands for the columns of a function that no alias list names.
func (b *binder) unlistedColumns(op *algebra.Function) field {
	first := b.q.Read(op.Columns[0])
	rest := fieldsOf(first, op.Alias)
	rest.inexact = true
	rest.column = func(name string) *algebra.Expr {
		b.approximate("the columns of %s are unknown", op.Alias)
		return selectField(first, name)
	}
	return field{name: "*", expr: first, rest: rest}
}

func (b *binder) shapeOf(call *ast.Node, e *algebra.Expr, definitions []*ast.Node) shape {
	if definitions != nil {
		var defined shape
		for _, definition := range definitions {
			c := definition.GetColumnDef()
			defined.columns = append(defined.columns, &catalog.Column{Name: c.GetColname(), Type: parse.Type(c.GetTypeName())})
		}
		return defined
	}
	if call.GetFuncCall() != nil {
		if declared := b.catalog.Function(parse.DottedName(call.GetFuncCall().GetFuncname())); declared != nil {
			return declaredShape(declared)
		}
	}
	return builtinShape(e)
}

func declaredShape(f *catalog.Function) shape {
	// A lone column may be a composite type's, or an OUT parameter that an alias does not rename.
	if len(f.Columns) < 2 {
		return shape{open: true}
	}
	return shape{columns: slices.Clone(f.Columns)}
}

func builtinShape(call *algebra.Expr) shape {
	column := func(name string, t catalog.Type) *catalog.Column { return &catalog.Column{Name: name, Type: t} }
	switch call.Name {
	case "json_each", "jsonb_each", "json_each_text", "jsonb_each_text":
		return shape{columns: []*catalog.Column{column("key", text), column("value", catalog.Type{})}}
	case "json_array_elements", "jsonb_array_elements", "json_array_elements_text", "jsonb_array_elements_text":
		return shape{columns: []*catalog.Column{column("value", call.Type)}}
	case "generate_series":
		return scalarShape(call.Type)
	case "unnest":
		var elements shape
		for _, array := range call.Args {
			if !array.Type.Array || !isScalar(array.Type) && !array.Type.Enum {
				return shape{open: true}
			}
			element := array.Type
			element.Array = false
			elements.columns = append(elements.columns, column("", element))
		}
		return elements
	}
	if isScalar(call.Type) {
		return scalarShape(call.Type)
	}
	return shape{open: true}
}

func (b *binder) definitionList(definitions []*ast.Node) (list []algebra.ColumnDefinition) {
	for _, definition := range definitions {
		c := definition.GetColumnDef()
		list = append(list, algebra.ColumnDefinition{Name: c.GetColname(), Type: *b.typeName(c.GetTypeName()), Collation: b.collation(c.GetCollClause())})
	}
	return list
}
