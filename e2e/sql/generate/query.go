package generate

import (
	"fmt"
	"slices"
	"strconv"
)

// result is a query with its columns.
type result struct {
	sql    string
	fields []field
	// named is set when the query gives its columns the names in fields.
	named   bool
	ordered bool
}

// kinds returns the columns of a derived table. The first is an integer, to join on.
func (g *generator) kinds() []kind {
	return part(g.chooser, "kinds", func() []kind {
		kinds := []kind{integer}
		for range g.pick(2, 4, 3) {
			kinds = append(kinds, g.kind())
		}
		return kinds
	})
}

// fieldsOf names columns after their kinds, so that USING can join those of the same name.
func fieldsOf(kinds []kind) []field {
	fields := make([]field, len(kinds))
	for i, k := range kinds {
		fields[i] = field{string("nsnbd"[k]) + strconv.Itoa(i+1), k}
	}
	return fields
}

// level writes a query level, whose expressions start afresh.
func (g *generator) level(rule string, f func() result) result {
	exprDepth := g.exprDepth
	g.depth, g.exprDepth = g.depth+1, 0
	defer func() { g.depth, g.exprDepth = g.depth-1, exprDepth }()
	return part(g.chooser, rule, f)
}

// query returns a query with columns of the given kinds. The outermost one is given none and chooses its own.
func (g *generator) query(outer *scope, kinds []kind) result {
	return g.level("query", func() result {
		outer, with := g.with(outer)
		var r result
		if g.pick(90, g.nesting(10)) == 0 {
			r = g.selection(outer, kinds, false)
		} else {
			r = g.setOperation(outer, kinds)
		}
		r.sql = words(with, r.sql)
		return r
	})
}

// oneRow returns a query that yields at most one row.
func (g *generator) oneRow(outer *scope, kinds []kind) string {
	return g.level("one row", func() result {
		switch g.pick(6, 2, 2, 1) {
		case 0:
			return g.selection(outer, kinds, true)
		case 1:
			from := g.read(storedTables()[1+g.below(3)])
			s := outer.inner(from.relations...)
			key := from.relations[0][0].name + " = " + g.outside(outer.inner(), integer)
			more := g.optional("where", 30, func() string { return "and " + g.condition(s) })
			return result{sql: words("select", commas(g.items(s, kinds, false)...), "from", from.sql, "where", key, more)}
		case 2:
			return result{sql: words(parens(g.selectCore(outer, kinds, ungrouped).sql), "order by", g.ordinals(len(kinds)), "limit 1")}
		default:
			s := outer.inner()
			where := g.optional("where", 50, func() string { return "where " + g.condition(s) })
			return result{sql: words("select", commas(g.items(s, kinds, false)...), where)}
		}
	}).sql
}

func (g *generator) with(outer *scope) (*scope, string) {
	s, keyword := outer.inner(), "with"
	s.ctes = slices.Clip(s.ctes)
	var definitions []string
	for _, percent := range []int{12, 4} {
		definitions = append(definitions, g.optional("cte", g.nesting(percent/g.depth), func() string {
			name, hint := g.name("w"), ""
			var r result
			if g.chance(20) {
				r, keyword = g.recursion(s, name), "with recursive"
			} else {
				r, hint = g.query(s, g.kinds()), g.word("", "", "materialized", "not materialized")
			}
			s.ctes = append(s.ctes, table{name, r.fields})
			g.tables++
			return words(name, g.columnList(r), "as", hint, parens(r.sql))
		}))
	}
	return s, clause(keyword, commas(definitions...))
}

// recursion counts its rounds in the second column, and stops after two.
func (g *generator) recursion(outer *scope, name string) result {
	start, step := g.read(storedTables()[g.below(4)]), g.read(storedTables()[g.below(4)])
	first, next := outer.inner(start.relations...), outer.inner(step.relations...)
	sql := fmt.Sprintf("select %s::int, 0 from %s %s %s select %s::int, r.n2 + 1 from %s r %s %s on r.n1 = %s where r.n2 < 2",
		g.own(first, integer), start.sql, g.optional("where", 50, func() string { return "where " + g.condition(first) }), g.word("union", "union all"),
		g.own(next, integer), name, g.word("join", "left join"), step.sql, g.own(next, integer))
	return result{sql: sql, fields: fieldsOf([]kind{integer, integer})}
}

func (g *generator) setOperation(outer *scope, kinds []kind) result {
	if kinds == nil {
		kinds = g.kinds()
	}
	branch := func() result {
		if g.chance(6) {
			return g.values(outer, kinds)
		}
		narrower := slices.Clone(kinds)
		for i, k := range kinds {
			if k == decimal && g.chance(40) {
				narrower[i] = integer
			}
		}
		return g.query(outer, narrower)
	}
	next := func() string {
		return words([]string{"union all", "union", "except", "intersect", "except all", "intersect all"}[g.pick(5, 4, 2, 2, 1, 1)], parens(branch().sql))
	}
	r := branch()
	r.sql, r.fields, r.ordered = words(parens(r.sql), next(), g.optional("branch", g.nesting(25), next)), fieldsOf(kinds), false
	return g.ordering(r, nil)
}

func (g *generator) values(outer *scope, kinds []kind) result {
	row := func() string {
		cells := make([]string, len(kinds))
		for i, k := range kinds {
			switch g.pick(8, 2, 1) {
			case 0:
				cells[i] = g.literal(k)
			case 1:
				cells[i] = "null::" + k.String()
			default:
				cells[i] = g.outside(outer.inner(), k)
			}
		}
		return parens(commas(cells...))
	}
	return result{sql: "values " + commas(row(), g.optional("row", 70, row), g.optional("row", 50, row)), fields: fieldsOf(kinds)}
}

// ordinals orders by every column, which ties only equal rows.
func (g *generator) ordinals(count int) string {
	keys := make([]string, count)
	for i := range keys {
		keys[i] = strconv.Itoa(i + 1)
	}
	keys[0] = words(keys[0], g.direction())
	return commas(keys...)
}

// ordering may add ORDER BY and LIMIT. With a scope it may also order by something that is not selected.
func (g *generator) ordering(r result, s *scope) result {
	r.sql = words(r.sql, g.optional("order", 20, func() string {
		hidden := ""
		if s != nil {
			hidden = g.optional("hidden", 35, func() string { return words(g.expr(s, integer), "+ 0", g.direction()) })
		}
		if g.chance(8) {
			return "order by 1 fetch first 2 rows with ties"
		}
		r.ordered = true
		return words("order by", commas(hidden, g.ordinals(len(r.fields))), g.word("", "limit 1", "limit 3", "limit 2 offset 1", "offset 1", "limit 4", "limit 0"))
	}))
	return r
}
