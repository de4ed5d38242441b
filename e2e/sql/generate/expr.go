package generate

import "fmt"

// compound returns the weight while an expression may still grow, and otherwise zero.
func (g *generator) compound(weight int) int {
	const deepest = 3
	return when(g.exprDepth <= deepest, weight/g.exprDepth)
}

func (g *generator) deeper(rule string, f func() string) string {
	g.exprDepth++
	defer func() { g.exprDepth-- }()
	return part(g.chooser, rule, f)
}

// expr returns a value that can stand anywhere without parentheses.
func (g *generator) expr(s *scope, k kind) string {
	return g.deeper("expr", func() string {
		switch g.pick(60, 7, 1, when(s.ungrouped != nil, 70), g.compound(14), g.compound(14), g.nesting(g.compound(9)), when(k == boolean, 120)) {
		case 0:
			return g.column(s, k)
		case 1:
			return g.literal(k)
		case 2:
			return "null::" + k.String()
		case 3:
			return g.aggregate(s.ungrouped, k)
		case 4:
			return g.conditional(s, k)
		case 5:
			return g.operation(s, k)
		case 6:
			return g.scalarSubquery(s, k)
		default:
			return parens(g.condition(s))
		}
	})
}

// conditional returns an expression that can turn NULL into a value, or a value into NULL.
func (g *generator) conditional(s *scope, k kind) string {
	switch g.pick(4, 2, 2, 3, 1, 1) {
	case 0:
		return call("coalesce", g.expr(s, k), g.literal(k))
	case 1:
		return call("coalesce", g.expr(s, k), g.expr(s, k))
	case 2:
		return call("nullif", g.expr(s, k), g.literal(k))
	case 3:
		return words("case when", g.condition(s), "then", g.expr(s, k), g.optional("else", 65, func() string { return "else " + g.expr(s, k) }), "end")
	case 4:
		return words("case", g.expr(s, integer), "when", g.literal(integer), "then", g.expr(s, k), "else", g.literal(k), "end")
	default:
		return call(g.word("greatest", "least"), g.expr(s, k), g.expr(s, k))
	}
}

func (g *generator) operation(s *scope, k kind) string {
	switch k {
	case integer:
		return g.integerOperation(s)
	case decimal:
		return parens(words(g.expr(s, decimal), g.word("+", "*", "-"), g.expr(s, g.comparable(decimal))))
	case text:
		return g.textOperation(s)
	case date:
		return parens(words(g.expr(s, date), g.word("+", "-"), g.literal(integer)))
	default:
		return parens(g.condition(s))
	}
}

func (g *generator) integerOperation(s *scope) string {
	switch g.pick(8, 2, 1, 1, 1, 1, 1, 1) {
	case 0:
		return parens(words(g.expr(s, integer), g.word("+", "-", "*"), g.expr(s, integer)))
	case 1:
		return parens(g.expr(s, integer) + " % 2")
	case 2:
		return call(g.word("abs", "-"), g.expr(s, integer))
	case 3:
		return parens(g.expr(s, integer) + "::int / " + call("nullif", g.own(s, integer)+"::int", "0"))
	case 4:
		// Moving this division out of its CASE would make the query fail.
		divisor := g.own(s, integer)
		return fmt.Sprintf("case when nullif(%[1]s, 0) is not null then 6 %% nullif(%[1]s, 9) else 1 end", divisor)
	case 5:
		return call("length", g.expr(s, text))
	case 6:
		return call("cast", g.expr(s, decimal)+" as "+g.word("int", "bigint"))
	default:
		return call("extract", "month from "+g.expr(s, date))
	}
}

func (g *generator) textOperation(s *scope) string {
	switch g.below(4) {
	case 0:
		return call(g.word("lower", "upper"), g.expr(s, text))
	case 1:
		return parens(g.expr(s, text) + " || " + g.expr(s, text))
	case 2:
		return call("concat", g.expr(s, text), g.expr(s, text))
	default:
		return call("substring", g.expr(s, text)+" from 1 for 1")
	}
}

// argument reads a column of s, since an aggregate of outer columns alone would belong to the outer query.
func (g *generator) argument(s *scope, k kind) string {
	own := g.own(s, k)
	switch g.pick(12, 1, when(k == integer, 3), 1) {
	case 0:
		return own
	case 1:
		return call("coalesce", own, g.expr(s, k))
	case 2:
		return own + " + " + g.expr(s, k)
	default:
		return words("case when", g.condition(s), "then", own, "end")
	}
}

func (g *generator) aggregate(s *scope, k kind) string {
	return part(g.chooser, "aggregate", func() string {
		return words(g.aggregateCall(s, k, true), g.optional("filter", 8, func() string {
			return "filter " + parens(words("where", g.own(s, integer), g.comparison(), g.expr(s, integer)))
		}))
	})
}

// aggregateCall may use DISTINCT and ORDER BY only when grouping, as windows take neither.
func (g *generator) aggregateCall(s *scope, k kind, grouping bool) string {
	distinct := ""
	if grouping && g.chance(10) {
		distinct = "distinct"
	}
	switch {
	case k == integer && !g.chance(65):
		return "count(*)"
	case k == integer:
		return call(g.word("count", "sum", "min", "max"), words(distinct, g.argument(s, k)))
	case k == decimal:
		return call(g.word("sum", "avg", "max"), words(distinct, g.argument(s, g.comparable(k))))
	case k == boolean:
		return call(g.word("bool_or", "bool_and"), words(g.own(s, integer), g.comparison(), g.literal(integer)))
	case k == text && grouping && g.chance(25):
		argument := g.own(s, text) + "::text"
		return call("string_agg", words(distinct, argument), "'' order by "+argument)
	}
	return call(g.word("min", "max"), g.argument(s, k))
}

// window returns a call whose value does not depend on the order of peers.
func (g *generator) window(s *scope, k kind) string {
	partition := g.optional("partition", 70, func() string { return "partition by " + g.own(s, integer) })
	order := "order by " + words(g.own(s, integer), g.direction())
	if k == integer && g.chance(40) {
		return g.word("rank()", "dense_rank()") + " over " + parens(words(partition, order))
	}
	frame := g.word("", order, order+" range between current row and unbounded following", order+" groups between 1 preceding and current row")
	return g.aggregateCall(s, k, false) + " over " + parens(words(partition, frame))
}

func (g *generator) direction() string { return g.word("", "desc", "nulls first", "desc nulls last") }
