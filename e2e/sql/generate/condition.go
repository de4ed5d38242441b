package generate

import (
	"fmt"
	"slices"
)

func (g *generator) comparison() string {
	return []string{"=", "<", "<=", ">", ">=", "<>"}[g.pick(4, 2, 3, 2, 3, 3)]
}

// condition returns a predicate that can stand beside AND without parentheses.
func (g *generator) condition(s *scope) string {
	return g.deeper("condition", func() string {
		switch g.pick(22, 14, 9, 10, g.compound(14), g.compound(6), g.compound(6), g.nesting(g.compound(42)), g.compound(4), 1) {
		case 0:
			k := g.kind()
			return words(g.expr(s, k), g.comparison(), g.literal(g.comparable(k)))
		case 1:
			k := g.kind()
			return words(g.expr(s, k), g.comparison(), g.expr(s, g.comparable(k)))
		case 2:
			return words(g.expr(s, g.kind()), g.word("is not null", "is null"))
		case 3:
			return g.predicate(s)
		case 4:
			return g.disjunction(s)
		case 5:
			return parens(g.condition(s) + " and " + g.condition(s))
		case 6:
			return "not " + parens(g.condition(s))
		case 7:
			return g.subqueryCondition(s)
		case 8:
			return words(parens(g.condition(s)), g.word("is not true", "is not false", "is true", "is false", "is unknown", "is not unknown"))
		default:
			return g.word("true", "false", "null::boolean", "1 = 1", "1 = 0")
		}
	})
}

func (g *generator) predicate(s *scope) string {
	not := func() string { return g.word("", "not") }
	switch g.pick(3, 3, 2, 2, 1, 1, 1) {
	case 0:
		k := g.kind()
		third := g.optional("item", 40, func() string { return g.word("null", g.column(s, k)) })
		return words(g.expr(s, k), not(), "in", parens(commas(g.literal(k), g.literal(k), third)))
	case 1:
		k := g.kind()
		return words(g.expr(s, k), "is", not(), "distinct from", g.expr(s, k))
	case 2:
		return words(g.expr(s, integer), not(), "between", g.word("", "symmetric"), g.literal(integer), "and", g.expr(s, integer))
	case 3:
		return words(g.expr(s, text), not(), g.word("like", "ilike"), g.word("'a%'", "'%b'", "'_'"))
	case 4:
		return words(g.row(s), g.comparison(), g.row(s))
	case 5:
		return words(g.expr(s, integer), g.comparison(), g.word("any", "all"), parens("array["+commas(g.literal(integer), g.expr(s, integer))+"]"))
	default:
		return g.column(s, boolean)
	}
}

func (g *generator) row(s *scope) string {
	return parens(commas(g.expr(s, integer), g.expr(s, integer)))
}

// disjunction favours the shapes that rewrites look for.
func (g *generator) disjunction(s *scope) string {
	switch g.pick(6, 3, 2, 2) {
	case 0:
		return parens(g.condition(s) + " or " + g.condition(s))
	case 1:
		k := g.kind()
		last := g.literal(g.comparable(k))
		if g.chance(30) {
			last = g.expr(s, g.comparable(k))
		}
		return fmt.Sprintf("(%[1]s = %[2]s or %[1]s = %[3]s)", g.column(s, k), g.literal(k), last)
	case 2:
		shared := words(g.column(s, integer), "=", g.column(s, integer))
		second := g.optional("factor", 80, func() string { return "and " + g.condition(s) })
		return parens(words(shared, "and", g.condition(s), "or", shared, second))
	default:
		return fmt.Sprintf("(%[1]s = %[3]s and %[2]s > %[4]s or %[1]s = %[5]s and %[2]s <= %[6]s)", g.column(s, integer), g.column(s, integer),
			g.literal(integer), g.literal(integer), g.literal(integer), g.literal(integer))
	}
}

func (g *generator) subqueryCondition(s *scope) string {
	subquery := func(kinds ...kind) string { return parens(g.query(s, kinds).sql) }
	k := g.kind()
	switch g.pick(7, 7, 4, 2, 5, 1) {
	case 0:
		return words(g.word("exists", "not exists"), subquery(k))
	case 1:
		return words(g.expr(s, k), g.word("in", "not in"), subquery(g.comparable(k)))
	case 2:
		return words(g.expr(s, k), g.comparison(), g.word("any", "all"), subquery(g.comparable(k)))
	case 3:
		operator := g.word("in", "not in", "<> all", "<> any", "= all", "< any", ">= all")
		return words(parens(commas(g.expr(s, integer), g.expr(s, k))), operator, subquery(integer, k))
	case 4:
		return words(g.expr(s, k), g.comparison(), g.scalarSubquery(s, g.comparable(k)))
	default:
		return words(g.row(s), g.comparison(), parens(g.oneRow(s, []kind{integer, integer})))
	}
}

func (g *generator) scalarSubquery(s *scope, k kind) string {
	if k == integer && g.chance(5) {
		return call("cardinality", "array"+parens(g.query(s, []kind{integer}).sql))
	}
	return parens(g.oneRow(s, []kind{k}))
}

// correlation returns a condition between a query's own columns and an enclosing query's.
func (g *generator) correlation(s *scope) string {
	k := kind(g.pick(88, 8, 4))
	own, outer := g.own(s, k), g.outside(s, g.comparable(k))
	switch g.pick(14, 4, 1, 1, 1) {
	case 0:
		return own + " = " + outer
	case 1:
		return words(outer, g.comparison(), own)
	case 2:
		return own + " is not distinct from " + outer
	case 3:
		return own + " = " + call("coalesce", outer, g.literal(k))
	default:
		return parens(words(own, "=", outer, "or", g.condition(s)))
	}
}

// joinCondition relates the columns of two sides, mostly as people do and sometimes as they should not.
func (g *generator) joinCondition(s *scope, left, right [][]field, hashable bool) string {
	k := kind(g.pick(88, 8, 4))
	l, r := g.among(left, k), g.among(right, g.comparable(k))
	if hashable && (slices.Contains(literals[k], l) || slices.Contains(literals[k], r)) {
		// PostgreSQL runs a full join only on an equality between its sides.
		k, l, r = integer, g.among(left, integer), g.among(right, integer)
	}
	awkward := func(weight int) int { return when(!hashable, weight) }
	switch g.pick(50, 5, 5, 3, awkward(4), awkward(4), awkward(4), awkward(5), 2) {
	case 0:
		return l + " = " + r
	case 1:
		return call("coalesce", l, g.literal(k)) + " = " + r
	case 2:
		return l + " = " + call("coalesce", r, g.among(right, k))
	case 3:
		return words(g.among(left, integer), "+", g.among(left, integer), "=", g.among(right, integer))
	case 4:
		return words(l, g.comparison(), r)
	case 5:
		return l + " is not distinct from " + r
	case 6:
		return parens(words(l, "=", r, "or", g.word(l, r), "is null"))
	case 7:
		return g.condition(s)
	default:
		return g.word("true", "false")
	}
}
