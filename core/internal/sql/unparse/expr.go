// Package unparse writes operator trees out: as SQL that PostgreSQL runs, and as
// labels that people read.
package unparse

import (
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

func (p printer) join(exprs []*algebra.Expr, separator string, least binding) string {
	return strings.Join(p.each(exprs, least), separator)
}

func (p printer) each(exprs []*algebra.Expr, least binding) []string {
	texts := make([]string, len(exprs))
	for i, e := range exprs {
		texts[i] = p.fragment(e).at(least)
	}
	return texts
}

func (p printer) list(exprs []*algebra.Expr) string { return p.join(exprs, ", ", disjunction) }

func (p printer) conditions(exprs []*algebra.Expr) []string { return p.each(exprs, negation) }

func (p printer) fragment(e *algebra.Expr) fragment {
	if e.Syntax != nil {
		return p.spelled(e)
	}
	switch e.Kind {
	case algebra.ColumnRef:
		return p.column(e.Column)
	case algebra.Constant:
		return constant(e)
	case algebra.Null:
		return fragment{"null", atom}
	case algebra.And:
		return fragment{p.join(e.Args, " and ", negation), conjunction}
	case algebra.Or:
		return fragment{p.join(e.Args, " or ", negation), disjunction}
	case algebra.Not:
		return p.negated(e.Args[0])
	case algebra.Infix:
		return p.infix(e)
	case algebra.Prefix:
		return fragment{e.Name + p.fragment(e.Args[0]).at(atom), signed}
	case algebra.Postfix:
		return fragment{p.fragment(e.Args[0]).at(signed) + " " + e.Name, test}
	case algebra.In:
		return p.in(e, " in (")
	case algebra.Cast:
		return fragment{p.fragment(e.Args[0]).at(atom) + "::" + e.Name, atom}
	case algebra.Call:
		return fragment{e.Name + "(" + p.list(e.Args) + ")", atom}
	case algebra.Nested:
		return p.nested(e)
	default:
		return fragment{e.Name, atom}
	}
}

func constant(e *algebra.Expr) fragment {
	switch {
	case !e.Type.Known():
		return fragment{quote.String(e.Name), atom}
	case strings.HasPrefix(e.Name, "-"):
		return fragment{e.Name, signed}
	}
	return fragment{e.Name, atom}
}

// spelled writes a construct from its Syntax. One that starts with an argument
// acts as an operator of unknown precedence; any other brackets its arguments.
func (p printer) spelled(e *algebra.Expr) fragment {
	whole, least := atom, disjunction
	if e.Syntax[0] == "" {
		whole, least = disjunction, atom
	}
	var text strings.Builder
	for i, arg := range p.each(e.Args, least) {
		before := e.Syntax[i]
		// Directly inside ANY's parentheses, an array-valued subquery would be read as a set of rows.
		if strings.HasPrefix(arg, "("+indent) && (strings.HasSuffix(before, " any (") || strings.HasSuffix(before, " all (")) {
			arg = "coalesce(" + arg + ")"
		}
		text.WriteString(before + arg)
	}
	return fragment{text.String() + e.Syntax[len(e.Args)], whole}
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
	case algebra.NotDistinct, "is distinct from":
		own, left, right = test, signed, signed
	case "like", "not like", "ilike", "not ilike":
		own, left, right = membership, signed, signed
	case "+", "-":
		own, left, right = sum, sum, product
	case "*", "/", "%":
		own, left = product, product
	case "^":
	default:
		left = otherOperator
	}
	return fragment{p.fragment(e.Args[0]).at(left) + " " + e.Name + " " + p.fragment(e.Args[1]).at(right), own}
}

func (p printer) nested(e *algebra.Expr) fragment {
	switch kind := e.Subquery.Kind; {
	case kind == algebra.ScalarSubquery:
		return fragment{p.subquery(e.Subquery), atom}
	case kind == algebra.ExistsSubquery, kind == algebra.ArraySubquery:
		return fragment{string(kind) + " " + p.subquery(e.Subquery), atom}
	case kind == algebra.RowSubquery:
		return fragment{"row(" + p.list(e.Args) + ") " + e.Name + " " + p.subquery(e.Subquery), test}
	case kind == algebra.AnySubquery && e.Name == "=":
		return fragment{p.operand(e.Args) + " in " + p.subquery(e.Subquery), membership}
	default:
		return fragment{p.operand(e.Args) + " " + e.Name + " " + string(kind) + " " + p.subquery(e.Subquery), test}
	}
}

// operand writes the value or row that is compared with a subquery.
func (p printer) operand(args []*algebra.Expr) string {
	if len(args) == 1 {
		return p.fragment(args[0]).at(atom)
	}
	return "(" + p.list(args) + ")"
}

func (p printer) sortKeys(keys []algebra.SortKey) string {
	texts := make([]string, len(keys))
	for i, key := range keys {
		texts[i] = words(p.text(key.Expr), key.Direction)
	}
	return strings.Join(texts, ", ")
}

func (p printer) window(f algebra.WindowFunction) string {
	over := words(clause("partition by", p.list(f.Partition)), clause("order by", p.sortKeys(f.Order)), f.Frame)
	return p.text(f.Expr) + " over (" + over + ")"
}

func (p printer) columns(ids []algebra.ColumnID) string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = p.column(id).text
	}
	return strings.Join(texts, ", ")
}

// grouping writes what follows GROUP BY.
func (p printer) grouping(op *algebra.Aggregate) string {
	if op.Sets == nil {
		return p.columns(op.Keys)
	}
	sets := make([]string, len(op.Sets))
	for i, set := range op.Sets {
		sets[i] = "(" + p.columns(set) + ")"
	}
	return "grouping sets (" + strings.Join(sets, ", ") + ")"
}

func (p printer) limit(op *algebra.Limit) string {
	var count, offset string
	if op.Offset != nil {
		offset = "offset " + p.fragment(op.Offset).at(atom)
	}
	if op.WithTies {
		return words(offset, "fetch first ("+p.text(op.Count)+") rows with ties")
	}
	if op.Count != nil {
		count = "limit " + p.fragment(op.Count).at(atom)
	}
	return words(count, offset)
}
