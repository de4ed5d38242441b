package bind

import (
	"strings"

	"github.com/sqlc-dev/oliphant/ast"
)

// unnamed is what PostgreSQL calls a column that nothing names.
const unnamed = "?column?"

// columnName returns the name that PostgreSQL gives a select item without AS.
// The item must have been bound.
func (b *binder) columnName(node *ast.Node) string {
	if name := b.ownName(node); name != "" {
		return name
	}
	for node.GetCollateClause() != nil || node.GetAIndirection() != nil {
		node = wrapped(node)
	}
	switch {
	case node.GetTypeCast() != nil:
		return lastName(node.GetTypeCast().GetTypeName().GetNames())
	case node.GetCaseExpr() != nil:
		return "case"
	}
	return unnamed
}

// ownName returns a name that shows through casts and CASE, or "".
func (b *binder) ownName(node *ast.Node) string {
	switch n := node.GetNode().(type) {
	case nil:
		return ""
	case *ast.Node_ColumnRef:
		return lastName(n.ColumnRef.GetFields())
	case *ast.Node_FuncCall:
		return lastName(n.FuncCall.GetFuncname())
	case *ast.Node_AExpr:
		if n.AExpr.GetKind() == ast.A_Expr_Kind_AEXPR_NULLIF {
			return "nullif"
		}
	case *ast.Node_SubLink:
		return b.sublinkName(n.SubLink)
	case *ast.Node_AIndirection:
		if name := lastName(n.AIndirection.GetIndirection()); name != "" {
			return name
		}
	case *ast.Node_GroupingFunc:
		return "grouping"
	case *ast.Node_AArrayExpr:
		return "array"
	case *ast.Node_RowExpr:
		return "row"
	case *ast.Node_CoalesceExpr:
		return "coalesce"
	case *ast.Node_MinMaxExpr:
		return enumWord(n.MinMaxExpr.GetOp().String(), "IS_", "")
	case *ast.Node_SqlvalueFunction:
		return sessionValueName(n.SqlvalueFunction)
	}
	if name, _ := documentParts(node); name != "" {
		return name
	}
	return b.ownName(wrapped(node))
}

// wrapped returns the expression that node takes its name from, or nil.
func wrapped(node *ast.Node) *ast.Node {
	switch n := node.GetNode().(type) {
	case *ast.Node_TypeCast:
		return n.TypeCast.GetArg()
	case *ast.Node_CollateClause:
		return n.CollateClause.GetArg()
	case *ast.Node_AIndirection:
		return n.AIndirection.GetArg()
	case *ast.Node_CaseExpr:
		return n.CaseExpr.GetDefresult()
	}
	return nil
}

func (b *binder) sublinkName(link *ast.SubLink) string {
	switch link.GetSubLinkType() {
	case ast.SubLinkType_EXISTS_SUBLINK:
		return "exists"
	case ast.SubLinkType_ARRAY_SUBLINK:
		return "array"
	case ast.SubLinkType_EXPR_SUBLINK:
		return b.subqueryNames[link]
	}
	return ""
}

// enumWord turns the name of one of the parser's constants into the SQL word inside it.
func enumWord(name, prefix, suffix string) string {
	return strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(name, prefix), suffix))
}

func lastName(parts []*ast.Node) (name string) {
	for _, part := range parts {
		if part.GetString_() != nil {
			name = part.GetString_().GetSval()
		}
	}
	return name
}

// exprLocation returns the place of the commoner kinds of expression.
func exprLocation(node *ast.Node) int32 {
	switch n := node.GetNode().(type) {
	case nil:
		return nowhere
	case *ast.Node_ColumnRef:
		return n.ColumnRef.GetLocation()
	case *ast.Node_AConst:
		return n.AConst.GetLocation()
	case *ast.Node_AExpr:
		return n.AExpr.GetLocation()
	case *ast.Node_BoolExpr:
		return n.BoolExpr.GetLocation()
	case *ast.Node_FuncCall:
		return n.FuncCall.GetLocation()
	case *ast.Node_SubLink:
		return n.SubLink.GetLocation()
	case *ast.Node_CaseExpr:
		return n.CaseExpr.GetLocation()
	}
	return exprLocation(wrapped(node))
}
