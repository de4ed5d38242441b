package bind

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/sql/parse"
)

// operation binds the operators and the keywords that the parser treats as operators.
func (b *binder) operation(e *ast.A_Expr, s *scope) *algebra.Expr {
	name := operatorName(parse.Strings(e.GetName()))
	if e.GetLexpr() == nil {
		return prefix(name, b.expr(e.GetRexpr(), s))
	}
	left := b.expr(e.GetLexpr(), s)
	if list := e.GetRexpr().GetList(); list != nil {
		if e.GetKind() == ast.A_Expr_Kind_AEXPR_IN {
			return among(left, name, b.exprs(list.GetItems(), s))
		}
		return between(left, strings.ToLower(name), b.exprs(list.GetItems(), s))
	}
	if link := e.GetRexpr().GetSubLink(); left.IsRow() && e.GetKind() == ast.A_Expr_Kind_AEXPR_OP && link.GetSubLinkType() == ast.SubLinkType_EXPR_SUBLINK {
		return b.comparedWithSubquery(left, name, algebra.RowSubquery, link, s)
	}
	right := b.expr(e.GetRexpr(), s)
	switch e.GetKind() {
	case ast.A_Expr_Kind_AEXPR_OP_ANY:
		return quantified(left, name, "any", right)
	case ast.A_Expr_Kind_AEXPR_OP_ALL:
		return quantified(left, name, "all", right)
	case ast.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		return algebra.Same(left, right)
	case ast.A_Expr_Kind_AEXPR_DISTINCT:
		return &algebra.Expr{Kind: algebra.Infix, Name: "is distinct from", Args: []*algebra.Expr{left, right}, Type: algebra.Bool}
	case ast.A_Expr_Kind_AEXPR_NULLIF:
		call := &algebra.Expr{Kind: algebra.Call, Name: "nullif", Args: []*algebra.Expr{left, right}}
		if left.Type.Name != "varchar" && (right.Untyped() || right.Type.Name == left.Type.Name) {
			call.Type = left.Type
		}
		return call
	}
	return infix(left, name, right)
}

// operatorName returns an operator as SQL.
func operatorName(path []string) string {
	symbol := path[len(path)-1]
	if len(path) > 1 && path[0] != "pg_catalog" {
		return "operator(" + quote.Path(path[:len(path)-1]...) + "." + symbol + ")"
	}
	return symbol
}

// keywordFor spells the pattern operators as people do.
func keywordFor(operator string) string {
	switch operator {
	case "~~":
		return "like"
	case "!~~":
		return "not like"
	case "~~*":
		return "ilike"
	case "!~~*":
		return "not ilike"
	}
	return operator
}

const (
	// The built-in operators that give NULL for a NULL operand. Any other is unknown.
	testOperators  = " = <> < <= > >= ~~ !~~ ~~* !~~* ~ !~ ~* !~* ^@ @> <@ && ? ?| ?& @@ @? &< &> -|- "
	valueOperators = " + - * / % ^ -> ->> #> #>> #- & | # << >> <<= >>= <-> "
)

func listed(word, list string) bool { return strings.Contains(list, " "+word+" ") }

func operatorTraits(operator string) algebra.Traits {
	if listed(operator, testOperators) || listed(operator, valueOperators) {
		return algebra.Strict
	}
	return algebra.Volatile
}

func infix(left *algebra.Expr, operator string, right *algebra.Expr) *algebra.Expr {
	if operator == "=" && left.IsRow() && right.IsRow() && len(left.Args) == len(right.Args) && !slices.ContainsFunc(left.Args, (*algebra.Expr).IsRow) {
		// Field by field, the equalities can serve as join keys.
		terms := make([]*algebra.Expr, len(left.Args))
		for i := range terms {
			terms[i] = algebra.Compare(left.Args[i], "=", right.Args[i])
		}
		return algebra.AllOf(terms...)
	}
	e := &algebra.Expr{Kind: algebra.Infix, Name: keywordFor(operator), Traits: operatorTraits(operator), Args: []*algebra.Expr{left, right}}
	switch {
	case listed(operator, testOperators):
		e.Type = algebra.Bool
	case operator == "||":
		// Joining an array with NULL gives the array.
		e.Traits = 0
		if isString(left) && isString(right) {
			e.Traits, e.Type = algebra.Strict, textResult(e.Args)
		}
	case operator == "->>", operator == "#>>":
		e.Type = text
	case listed(operator, " + - * / % "):
		e.Type = arithmeticType(left, operator, right)
	}
	return e
}

func prefix(operator string, operand *algebra.Expr) *algebra.Expr {
	e := &algebra.Expr{Kind: algebra.Prefix, Name: operator, Traits: algebra.Volatile, Args: []*algebra.Expr{operand}}
	if listed(operator, " - + @ ~ ") {
		e.Traits, e.Type = algebra.Strict, catalog.Type{Name: operand.Type.Name}
	}
	return e
}

// among binds IN, whose operator is "=", and NOT IN.
func among(value *algebra.Expr, operator string, list []*algebra.Expr) *algebra.Expr {
	if len(list) == 1 {
		return infix(value, operator, list[0])
	}
	in := &algebra.Expr{Kind: algebra.In, Args: append([]*algebra.Expr{value}, list...), Type: algebra.Bool}
	if operator != "=" {
		return algebra.Negate(in)
	}
	return in
}

// between spells the test out as comparisons, where its operand can be written twice.
func between(value *algebra.Expr, keywords string, ends []*algebra.Expr) *algebra.Expr {
	low, high := ends[0], ends[1]
	switch {
	case strings.HasSuffix(keywords, "symmetric") || value.HasSubquery() || value.Has(algebra.Volatile) || value.Size() > largestRepeated:
		return typed(new(spelling).arg(value).text(" "+keywords+" ").arg(low).text(" and ").arg(high).form(keywords, 0), algebra.Bool)
	case keywords == "between":
		return algebra.AllOf(infix(value, ">=", low), infix(value, "<=", high))
	}
	return algebra.AnyOf(infix(value, "<", low), infix(value, ">", high))
}

// largestRepeated keeps nested BETWEENs from doubling in size at each level.
const largestRepeated = 50

// quantified binds ANY or ALL over an array.
func quantified(value *algebra.Expr, operator, quantifier string, array *algebra.Expr) *algebra.Expr {
	name := keywordFor(operator) + " " + quantifier
	form := new(spelling).arg(value).text(" " + name + " (").arg(array).text(")")
	return typed(form.form(name, operatorTraits(operator)&^algebra.Strict), algebra.Bool)
}
