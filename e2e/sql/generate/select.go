package generate

import (
	"slices"
	"strings"
)

// grouping is how a SELECT aggregates.
type grouping int

const (
	ungrouped grouping = iota
	byKeys
	// whole yields one row, or none under HAVING.
	whole
	bySets
)

// selected is a SELECT up to HAVING.
type selected struct {
	result
	// scope is what its select list reads.
	scope *scope
	items []string
}

func (g *generator) selection(outer *scope, kinds []kind, oneRow bool) result {
	if oneRow {
		return g.selectCore(outer, kinds, whole).result
	}
	how := grouping(g.pick(66, 21, 7, 6))
	core := g.selectCore(outer, kinds, how)
	body := strings.TrimPrefix(core.sql, "select ")
	// Above grouping sets, PostgreSQL 15 still takes a key that WHERE fixes for a constant, and DISTINCT loses its NULL.
	switch g.pick(86, when(how != bySets, 10), when(how != bySets, 4)) {
	case 1:
		core.sql = "select distinct " + body
		return g.ordering(core.result, nil)
	case 2:
		core.sql, core.ordered = words("select distinct on (1)", body, "order by", g.ordinals(len(core.fields))), true
		return core.result
	}
	return g.ordering(core.result, core.scope)
}

func (g *generator) selectCore(outer *scope, kinds []kind, how grouping) selected {
	from, conditions := g.from(outer)
	s := outer.inner(from.visible()...)
	conditions = append(conditions,
		g.optional("correlation", when(s.enclosing() != nil, 70), func() string { return g.correlation(s) }),
		g.optional("correlation", when(s.enclosing() != nil, 10), func() string { return g.correlation(s) }),
		g.optional("where", 20+45/g.depth, func() string { return g.condition(s) }),
		g.optional("where", 12, func() string { return g.condition(s) }))
	groupBy, having := "", ""
	if how != ungrouped {
		s, groupBy = g.group(s, how)
		having = g.optional("having", 30, func() string { return g.having(s) })
	}
	core := g.selectList(s, from, kinds, how)
	core.sql = words("select", commas(core.items...), "from", from.sql,
		clause("where", joined(" and ", conditions)), clause("group by", groupBy), clause("having", having))
	return core
}

func (g *generator) having(s *scope) string {
	switch g.pick(4, 5, when(s.enclosing() != nil, 3)) {
	case 0:
		return words(g.aggregate(s.ungrouped, integer), g.comparison(), g.literal(integer))
	case 1:
		return g.condition(s)
	}
	return words(g.aggregate(s.ungrouped, integer), g.comparison(), g.outside(s, integer))
}

func (g *generator) selectList(s *scope, from source, kinds []kind, how grouping) selected {
	core, outermost := selected{scope: s}, kinds == nil
	if outermost {
		if how == ungrouped && g.chance(25) {
			core.items, core.fields = []string{"*"}, from.star
			return core
		}
		kinds = append(g.kinds(), g.kind())
	}
	core.items, core.fields = g.items(s, kinds, how != whole), fieldsOf(kinds)
	switch last := len(kinds) - 1; {
	case how == whole:
		core.items[0] = g.wholeItem(s, kinds[0])
	case how == bySets && kinds[last] == integer && len(s.relations) > 0 && g.chance(30):
		core.items[last] = call("grouping", s.relations[0][0].name)
	case how == ungrouped && kinds[last] == integer && len(from.relations) == 1 && g.chance(5):
		// Only one column may number rows: two could number equal rows in different orders.
		order := "order by " + commas(fieldNames(from.relations[0])...)
		core.items[last] = "row_number() over " + parens(words(g.word("", "partition by "+g.own(s, integer)), order))
	}
	// The outermost query mostly leaves the naming to PostgreSQL's rules.
	core.named = !outermost || g.chance(30)
	if core.named {
		for i, f := range core.fields {
			core.items[i] += " as " + f.name
		}
	}
	return core
}

// wholeItem holds an aggregate, without which the query would yield a row for each of its input's.
func (g *generator) wholeItem(s *scope, k kind) string {
	aggregate := g.aggregate(s.ungrouped, k)
	if g.chance(20) {
		return call("coalesce", aggregate, g.expr(s, k))
	}
	return aggregate
}

func (g *generator) items(s *scope, kinds []kind, windows bool) []string {
	items := make([]string, len(kinds))
	for i, k := range kinds {
		items[i] = part(g.chooser, "item", func() string {
			if windows && g.chance(5) {
				return g.window(s, k)
			}
			return g.expr(s, k)
		})
	}
	return items
}

// group returns the scope above the grouping, and what follows GROUP BY.
func (g *generator) group(input *scope, how grouping) (*scope, string) {
	s := input.outer.inner()
	s.ungrouped = input
	if how == whole {
		return s, ""
	}
	var columns []field
	key := func(k kind) string {
		key := field{g.own(input, k), k}
		switch {
		case slices.Contains(literals[k], key.name) || k == decimal && slices.Contains(literals[integer], key.name):
			// A bare literal would be read as a position.
			return key.name + "::" + k.String()
		case g.chance(15):
			key.name = call(g.word("coalesce", "nullif"), key.name, g.literal(k))
			s.computed = append(s.computed, key)
		default:
			columns = append(columns, key)
		}
		return key.name
	}
	first, second := key(integer), g.optional("key", 40, func() string { return key(g.kind()) })
	if columns != nil {
		s.relations = [][]field{columns}
	}
	both := commas(first, second)
	if how == byKeys {
		return s, both
	}
	return s, g.word("rollup "+parens(both), "cube "+parens(both),
		"grouping sets "+parens(commas(parens(first), parens(second))), "grouping sets "+parens(commas(parens(both), parens(first), "()")),
		commas(first, "rollup "+parens(both)))
}
