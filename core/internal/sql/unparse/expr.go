package unparse

import (
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// binding is how tightly a piece of SQL holds together, after PostgreSQL's
// table of operator precedence.
type binding uint8

const (
	disjunction binding = iota
	conjunction
	negation
	test
	comparison
	membership
	// signed is lower than PostgreSQL's unary minus; that only adds parentheses.
	signed
	otherOperator
	sum
	product
	atom
)

// fragment is an expression as SQL.
type fragment struct {
	text    string
	binding binding
}

// at returns the text, in parentheses unless it binds at least that tightly.
func (f fragment) at(least binding) string {
	if f.binding < least {
		return "(" + f.text + ")"
	}
	return f.text
}

// printer writes expressions. Its owner knows how to refer to columns and subqueries.
type printer struct {
	column   func(algebra.ColumnID) fragment
	subquery func(*algebra.Subquery) string
}

func (p printer) text(e *algebra.Expr) string { return p.fragment(e).text }

func (p printer) each(exprs []*algebra.Expr, least binding) []string {
	return each(exprs, func(e *algebra.Expr) string { return p.fragment(e).at(least) })
}

func (p printer) list(exprs []*algebra.Expr) string { return listOf(exprs, p.text) }

func (p printer) conditions(exprs []*algebra.Expr) []string { return p.each(exprs, negation) }

func (p printer) fragment(e *algebra.Expr) fragment {
	switch e.Kind {
	case algebra.ColumnRef:
		return p.column(e.Column)
	case algebra.Constant, algebra.Null:
		return constant(e)
	case algebra.And:
		return fragment{strings.Join(p.conditions(e.Args), " and "), conjunction}
	case algebra.Or:
		return fragment{strings.Join(p.conditions(e.Args), " or "), disjunction}
	case algebra.Not:
		return p.negated(e.Args[0])
	case algebra.Infix:
		return p.infix(e)
	case algebra.Prefix:
		return fragment{operator(e) + p.fragment(e.Args[0]).at(atom), signed}
	case algebra.Postfix:
		return fragment{p.fragment(e.Args[0]).at(signed) + " " + e.Name, test}
	case algebra.In:
		return p.in(e, " in (")
	case algebra.Cast:
		return fragment{p.fragment(e.Args[0]).at(atom) + "::" + typeName(e.Detail.(*algebra.TypeName)), atom}
	case algebra.Call:
		return fragment{p.call(e), atom}
	case algebra.Nested:
		return p.nested(e)
	case algebra.AnyElement, algebra.AllElements, algebra.Between, algebra.Collate:
		return fragment{p.suffixed(e), disjunction}
	default:
		return fragment{p.enclosed(e), atom}
	}
}

func constant(e *algebra.Expr) fragment {
	switch number, bound := e.Detail.(algebra.Placeholder); {
	case bound:
		return fragment{"$" + strconv.Itoa(int(number)), atom}
	case e.Kind == algebra.Null:
		return fragment{"null", atom}
	case !e.Type.Known():
		return fragment{quote.String(e.Name), atom}
	case e.Type.Name == "bit":
		return fragment{e.Name[:1] + quote.String(e.Name[1:]), atom}
	case strings.HasPrefix(e.Name, "-"):
		return fragment{e.Name, signed}
	}
	return fragment{e.Name, atom}
}

func (p printer) negated(e *algebra.Expr) fragment {
	switch {
	case e.Kind == algebra.In:
		return p.in(e, " not in (")
	case e.Kind == algebra.Nested && e.Subquery.Kind == algebra.AnySubquery && e.Name == "=":
		return fragment{p.operand(e.Args) + " not in " + p.subquery(e.Subquery), membership}
	}
	return fragment{"not " + p.fragment(e).at(atom), negation}
}

func (p printer) in(e *algebra.Expr, keyword string) fragment {
	return fragment{p.fragment(e.Args[0]).at(signed) + keyword + p.list(e.Args[1:]) + ")", membership}
}

func (p printer) infix(e *algebra.Expr) fragment {
	own, left, right := otherOperator, atom, atom
	switch e.Name {
	case "=", "<>", "<", "<=", ">", ">=":
		own, left, right = comparison, signed, signed
	case algebra.NotDistinct, algebra.DistinctFrom:
		own, left, right = test, signed, signed
	case algebra.Like, algebra.NotLike, algebra.ILike, algebra.NotILike:
		own, left, right = membership, signed, signed
	case "+", "-":
		own, left, right = sum, sum, product
	case "*", "/", "%":
		own, left = product, product
	case "^":
	default:
		left = otherOperator
	}
	return fragment{p.fragment(e.Args[0]).at(left) + " " + operator(e) + " " + p.fragment(e.Args[1]).at(right), own}
}

func (p printer) nested(e *algebra.Expr) fragment {
	switch kind := e.Subquery.Kind; {
	case kind == algebra.ScalarSubquery:
		return fragment{p.subquery(e.Subquery), atom}
	case kind == algebra.ExistsSubquery, kind == algebra.ArraySubquery:
		return fragment{string(kind) + " " + p.subquery(e.Subquery), atom}
	case kind == algebra.RowSubquery:
		return fragment{"row(" + p.list(e.Args) + ") " + operator(e) + " " + p.subquery(e.Subquery), test}
	case kind == algebra.AnySubquery && e.Name == "=":
		return fragment{p.operand(e.Args) + " in " + p.subquery(e.Subquery), membership}
	default:
		return fragment{p.operand(e.Args) + " " + operator(e) + " " + string(kind) + " " + p.subquery(e.Subquery), test}
	}
}

// operand writes the value or row that is compared with a subquery.
func (p printer) operand(args []*algebra.Expr) string {
	if len(args) == 1 {
		return p.fragment(args[0]).at(atom)
	}
	return "(" + p.list(args) + ")"
}
