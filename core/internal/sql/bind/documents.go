package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/sql/parse"
)

// SQL/XML and SQL/JSON each have a grammar of their own. Planning needs only
// the values that they read, so they are bound as plain calls, approximately.

// documentCall binds an SQL/XML or SQL/JSON expression.
func (b *binder) documentCall(node *ast.Node, s *scope) *algebra.Expr {
	name, parts := documentParts(node)
	if name == "" {
		b.fail(nowhere, api.Unsupported, "a query cannot hold this kind of expression")
	}
	aggregate := cmp.Or(node.GetJsonObjectAgg().GetConstructor(), node.GetJsonArrayAgg().GetConstructor())
	if aggregate == nil {
		return b.approximateCall(name, parts, s)
	}
	call := b.approximateCall(name, append(parts, aggregate.GetAggFilter()), s)
	if aggregate.GetOver() != nil {
		return b.windowCall(call, aggregate.GetOver(), aggregate.GetLocation(), s)
	}
	return b.aggregateCall(call, aggregate.GetLocation(), s)
}

func (b *binder) approximateCall(name string, parts []*ast.Node, s *scope) *algebra.Expr {
	b.approximate("%s is planned as a plain function call", strings.ToUpper(name))
	call := &algebra.Expr{Kind: algebra.Call, Name: name}
	for _, part := range parts {
		for _, value := range documentValues(part) {
			call.Args = append(call.Args, b.expr(value, s))
		}
	}
	return call
}

// documentParts returns the name of an SQL/XML or SQL/JSON construct, and its parts.
func documentParts(node *ast.Node) (string, []*ast.Node) {
	switch n := node.GetNode().(type) {
	case *ast.Node_XmlExpr:
		return enumWord(n.XmlExpr.GetOp().String(), "IS_", ""), slices.Concat(n.XmlExpr.GetNamedArgs(), n.XmlExpr.GetArgs())
	case *ast.Node_XmlSerialize:
		return "xmlserialize", []*ast.Node{n.XmlSerialize.GetExpr()}
	case *ast.Node_JsonFuncExpr:
		f := n.JsonFuncExpr
		return enumWord(f.GetOp().String(), "", "_OP"), append([]*ast.Node{f.GetContextItem().GetRawExpr(), f.GetPathspec()}, f.GetPassing()...)
	case *ast.Node_JsonIsPredicate:
		return "is_json", []*ast.Node{n.JsonIsPredicate.GetExpr()}
	case *ast.Node_JsonParseExpr:
		return "json", []*ast.Node{n.JsonParseExpr.GetExpr().GetRawExpr()}
	case *ast.Node_JsonScalarExpr:
		return "json_scalar", []*ast.Node{n.JsonScalarExpr.GetExpr()}
	case *ast.Node_JsonSerializeExpr:
		return "json_serialize", []*ast.Node{n.JsonSerializeExpr.GetExpr().GetRawExpr()}
	case *ast.Node_JsonObjectConstructor:
		return "json_object", n.JsonObjectConstructor.GetExprs()
	case *ast.Node_JsonArrayConstructor:
		return "json_array", n.JsonArrayConstructor.GetExprs()
	case *ast.Node_JsonArrayQueryConstructor:
		link := &ast.SubLink{SubLinkType: ast.SubLinkType_ARRAY_SUBLINK, Subselect: n.JsonArrayQueryConstructor.GetQuery()}
		return "json_array", []*ast.Node{{Node: &ast.Node_SubLink{SubLink: link}}}
	case *ast.Node_JsonObjectAgg:
		return "json_objectagg", []*ast.Node{n.JsonObjectAgg.GetArg().GetKey(), n.JsonObjectAgg.GetArg().GetValue().GetRawExpr()}
	case *ast.Node_JsonArrayAgg:
		return "json_arrayagg", []*ast.Node{n.JsonArrayAgg.GetArg().GetRawExpr()}
	}
	return "", nil
}

// documentValues returns the expressions in one part.
func documentValues(part *ast.Node) []*ast.Node {
	switch n := part.GetNode().(type) {
	case nil:
		return nil
	case *ast.Node_ResTarget:
		return []*ast.Node{n.ResTarget.GetVal()}
	case *ast.Node_JsonValueExpr:
		return []*ast.Node{n.JsonValueExpr.GetRawExpr()}
	case *ast.Node_JsonArgument:
		return []*ast.Node{n.JsonArgument.GetVal().GetRawExpr()}
	case *ast.Node_JsonKeyValue:
		return []*ast.Node{n.JsonKeyValue.GetKey(), n.JsonKeyValue.GetValue().GetRawExpr()}
	}
	return []*ast.Node{part}
}

// documentTable binds XMLTABLE or JSON_TABLE.
func (b *binder) documentTable(item *ast.Node, s *scope) *relation {
	defer s.level.enter("functions in FROM")()
	xml, json := item.GetRangeTableFunc(), item.GetJsonTable()
	name, parts := "xmltable", []*ast.Node{xml.GetRowexpr(), xml.GetDocexpr()}
	if json != nil {
		name, parts = "json_table", append([]*ast.Node{json.GetContextItem().GetRawExpr()}, json.GetPassing()...)
	}
	call, alias := b.approximateCall(name, parts, s), cmp.Or(xml.GetAlias(), json.GetAlias())
	call.Traits |= algebra.ReturnsSet | algebra.Volatile
	op := &algebra.Function{Alias: cmp.Or(alias.GetAliasname(), name), Calls: []*algebra.Expr{call}, Definitions: [][]algebra.ColumnDefinition{nil}}
	columns := documentColumns(slices.Concat(xml.GetColumns(), json.GetColumns()))
	return b.functionRelation(op, shape{columns: columns}, parse.Strings(alias.GetColnames()))
}

func documentColumns(definitions []*ast.Node) []*catalog.Column {
	var columns []*catalog.Column
	for _, definition := range definitions {
		json := definition.GetJsonTableColumn()
		if name := cmp.Or(json.GetName(), definition.GetRangeTableFuncCol().GetColname()); name != "" {
			columns = append(columns, &catalog.Column{Name: name})
		}
		columns = append(columns, documentColumns(json.GetColumns())...)
	}
	return columns
}
