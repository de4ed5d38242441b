package generate

import (
	"slices"
	"strings"
)

// source is a FROM item.
type source struct {
	sql string
	// relations holds the qualified columns of each alias.
	relations [][]field
	// star is what * expands to, and merged those of its names that USING made.
	star   []field
	merged []string
	isJoin bool
}

func named(sql, alias string, fields []field) source {
	qualified := slices.Clone(fields)
	for i := range qualified {
		qualified[i].name = alias + "." + qualified[i].name
	}
	return source{sql: sql, relations: [][]field{qualified}, star: fields}
}

// unique returns the column that a bare name means.
func (f source) unique(name string) (field, bool) {
	matches := slices.DeleteFunc(slices.Clone(f.star), func(f field) bool { return f.name != name })
	if len(matches) != 1 {
		return field{}, false
	}
	return matches[0], true
}

// visible adds the merged columns to the qualified ones.
func (f source) visible() [][]field {
	var bare []field
	for _, name := range f.merged {
		if merged, ok := f.unique(name); ok {
			bare = append(bare, merged)
		}
	}
	if bare == nil {
		return f.relations
	}
	return append(slices.Clip(f.relations), bare)
}

func (f source) beside(other source, sql string) source {
	return source{sql, slices.Concat(f.relations, other.relations), slices.Concat(f.star, other.star), slices.Concat(f.merged, other.merged), true}
}

// from returns a FROM list, with the conditions that join its items in WHERE.
func (g *generator) from(outer *scope) (list source, links []string) {
	list = g.source(outer, nil, 0)
	for range 2 {
		links = append(links, g.optional("comma", g.nesting(12), func() string {
			next := g.source(outer, list.relations, 1)
			link := g.joinCondition(outer.inner(slices.Concat(list.relations, next.relations)...), list.relations, next.relations, false)
			list = list.beside(next, list.sql+", "+next.sql)
			return link
		}))
	}
	return list, links
}

// source may make its item LATERAL to the given relations.
func (g *generator) source(outer *scope, before [][]field, level int) source {
	return part(g.chooser, "source", func() source {
		joins := when(g.tables > level+1 && level < 4, 130/g.depth/(1+level))
		switch g.pick(60, joins, g.nesting(17), g.nesting(when(before != nil, 10)), when(len(outer.ctes) > 0, 90), 2, 2) {
		case 0:
			tables := storedTables()
			return g.read(tables[g.pick(6, 5, 6, 5, 3, 3, 1, 0, 1, 1)])
		case 1:
			return g.join(outer, before, level)
		case 2:
			return g.derived("", g.query(outer, g.kinds()))
		case 3:
			return g.derived("lateral", g.query(outer.inner(before...), g.kinds()))
		case 4:
			return g.read(oneOf(g.chooser, outer.ctes))
		case 5:
			return g.derived("", g.values(outer, g.kinds()))
		default:
			return g.function(outer.inner(before...))
		}
	})
}

func (g *generator) read(t table) source {
	g.tables--
	alias := g.name("t")
	return named(t.name+" "+alias, alias, t.fields)
}

func (g *generator) derived(prefix string, r result) source {
	alias := g.name("d")
	return named(words(prefix, parens(r.sql), alias, g.columnList(r)), alias, r.fields)
}

// columnList names a result's columns, unless it does so itself.
func (g *generator) columnList(r result) string {
	if r.named && !g.chance(10) {
		return ""
	}
	return parens(commas(fieldNames(r.fields)...))
}

func fieldNames(fields []field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	return names
}

func (g *generator) function(s *scope) source {
	alias, fields := g.name("f"), []field{{"n1", integer}}
	item := call("generate_series", "1", call("least", g.own(s, integer), "3"))
	if g.chance(40) {
		item, fields = "unnest(array["+commas(g.own(s, integer), g.literal(integer))+"]) with ordinality", append(fields, field{"n2", integer})
	}
	return named(words(item, alias, parens(commas(fieldNames(fields)...))), alias, fields)
}

func (g *generator) join(outer *scope, before [][]field, level int) source {
	keyword := []string{"join", "left join", "right join", "full join", "cross join"}[g.pick(30, 36, 12, 16, 3)]
	left := g.source(outer, before, level+1)
	if keyword != "right join" && keyword != "full join" {
		before = slices.Concat(before, left.relations)
	} else {
		before = nil
	}
	right := g.source(outer, before, level+1)
	if right.isJoin {
		right.sql = parens(right.sql)
	}
	if keyword == "cross join" {
		return left.beside(right, words(left.sql, keyword, right.sql))
	}
	shared, natural := sharedNames(left, right)
	switch g.pick(80, when(len(shared) > 0, 22), when(natural, 5), when(slices.Contains(shared, "item_id") || hasParent(left, right), 25)) {
	case 1:
		using := []string{oneOf(g.chooser, shared)}
		return merge(left, right, using, words(left.sql, keyword, right.sql, "using", parens(using[0])))
	case 2:
		return merge(left, right, shared, words(left.sql, "natural", keyword, right.sql))
	case 3:
		return left.beside(right, words(left.sql, keyword, right.sql, "on", g.alongKey(left, right)))
	}
	s := outer.inner(slices.Concat(left.relations, right.relations)...)
	on := part(g.chooser, "on", func() string { return g.joinCondition(s, left.relations, right.relations, keyword == "full join") })
	return left.beside(right, words(left.sql, keyword, right.sql, "on", on, g.optional("and", 25, func() string { return "and " + g.condition(s) })))
}

// columnsNamed returns the qualified columns of that name.
func (f source) columnsNamed(name string) []string {
	return slices.DeleteFunc(fieldNames(slices.Concat(f.relations...)), func(column string) bool { return !strings.HasSuffix(column, "."+name) })
}

func hasParent(left, right source) bool {
	return len(left.columnsNamed("shop_id")) > 0 && len(right.columnsNamed("rent")) > 0
}

// alongKey joins on the columns of a foreign key, whether or not their tables have it.
func (g *generator) alongKey(left, right source) string {
	if hasParent(left, right) {
		return oneOf(g.chooser, left.columnsNamed("shop_id")) + " = " + strings.TrimSuffix(right.columnsNamed("rent")[0], "rent") + "id"
	}
	var equalities []string
	for _, name := range []string{"item_id", "shop_id"} {
		if l, r := left.columnsNamed(name), right.columnsNamed(name); len(l) > 0 && len(r) > 0 {
			equalities = append(equalities, l[0]+" = "+r[0])
		}
	}
	return joined(" and ", equalities)
}

// sharedNames returns the names that USING can take, and whether NATURAL would take just those.
func sharedNames(left, right source) (names []string, natural bool) {
	natural = true
	for _, f := range left.star {
		_, onceLeft := left.unique(f.name)
		if _, onceRight := right.unique(f.name); onceLeft && onceRight {
			names = append(names, f.name)
		} else if slices.Contains(fieldNames(right.star), f.name) {
			natural = false
		}
	}
	return names, natural
}

func merge(left, right source, using []string, sql string) source {
	both := left.beside(right, sql)
	var merged []field
	for _, name := range using {
		l, _ := left.unique(name)
		r, _ := right.unique(name)
		merged = append(merged, field{name, max(l.kind, r.kind)})
	}
	both.star = slices.Concat(merged, slices.DeleteFunc(both.star, func(f field) bool { return slices.Contains(using, f.name) }))
	both.merged = append(both.merged, using...)
	return both
}
