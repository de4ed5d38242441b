package generate

import (
	"slices"
	"strings"
)

// report returns a query such as people write, and reducers look for: tables
// joined along their keys, then summed up, cut to the first rows, or both.
func (g *generator) report() result {
	return g.level("report", func() result {
		from, keys, keyed := g.keyedJoins()
		s := (&scope{}).inner(from.relations...)
		filter := func() string { return g.condition(s) }
		where := clause("where", joined(" and ", []string{g.optional("where", 40, filter), g.optional("where", 10, filter)}))
		if keyed && g.chance(35) {
			items := append(g.items(s, g.kinds(), false), g.own(s, text), g.own(s, text))
			return result{sql: words("select", commas(items...), "from", from.sql, where, g.firstRows(g.own(s, g.kind()), keys)), ordered: true}
		}
		return g.summary(s, words("from", from.sql, where))
	})
}

// keyedJoins also returns the tables' primary keys, and whether every table has one.
func (g *generator) keyedJoins() (from source, keys []string, keyed bool) {
	// references maps each table to its columns that hold a shop, an item or a clerk.
	references := map[string]map[string]string{
		"sale":     {"item": "item_id", "clerk": "clerk_id"},
		"shop":     {"shop": "id"},
		"clerk":    {"shop": "shop_id", "clerk": "id"},
		"item":     {"shop": "shop_id", "item": "id"},
		"stock":    {"shop": "shop_id", "item": "item_id"},
		"delivery": {"shop": "shop_id", "item": "item_id"},
	}
	primary := map[string][]string{"shop": {"id"}, "clerk": {"id"}, "item": {"id"}, "stock": {"shop_id", "item_id"}}
	met, keyed := map[string][]string{}, true
	for range 1 + g.pick(2, 5, 4, 2) {
		t := storedTables()[g.pick(3, 4, 4, 4, 3, 1)]
		next := g.read(t)
		alias, _, _ := strings.Cut(next.relations[0][0].name, ".")
		var on []string
		for _, entity := range []string{"shop", "item", "clerk"} {
			if column, ok := references[t.name][entity]; ok {
				if earlier := met[entity]; earlier != nil && (on == nil || g.chance(50)) {
					on = append(on, alias+"."+column+" = "+oneOf(g.chooser, earlier))
				}
				met[entity] = append(met[entity], alias+"."+column)
			}
		}
		for _, column := range primary[t.name] {
			keys = append(keys, alias+"."+column)
		}
		keyed, from = keyed && primary[t.name] != nil, g.joinedOn(from, next, on)
	}
	return from, keys, keyed
}

func (g *generator) joinedOn(from, next source, on []string) source {
	if from.sql == "" {
		return next
	}
	if on == nil {
		on = []string{g.among(from.relations, integer) + " = " + g.among(next.relations, integer)}
	}
	keyword := []string{"join", "left join", "right join", "full join"}[g.pick(14, 6, 1, 1)]
	return from.beside(next, words(from.sql, keyword, next.sql, "on", joined(" and ", on)))
}

func (g *generator) summary(s *scope, from string) result {
	var keys []string
	switch g.pick(5, 4, 1) {
	case 0:
		keys = []string{g.own(s, integer), g.optional("key", 40, func() string { return g.own(s, text) })}
	case 1:
		// All of one table's columns, as when grouping by a customer and printing the name.
		keys = fieldNames(oneOf(g.chooser, s.relations))
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return !strings.Contains(key, ".") })
	// Aggregates over one table are the ones that can go below the joins.
	measured := s
	if g.chance(70) {
		measured = (&scope{}).inner(oneOf(g.chooser, s.relations))
	}
	total := g.aggregate(measured, integer)
	more := g.optional("aggregate", 60, func() string { return g.aggregate(measured, g.kind()) })
	having := g.optional("having", 25, func() string { return words("having", total, g.comparison(), g.literal(integer)) })
	groupBy := commas(keys...)
	if len(keys) > 0 && len(keys) < 3 && g.chance(10) {
		groupBy = "rollup " + parens(groupBy)
	}
	r := result{sql: words("select", commas(commas(keys...), total, more), from, clause("group by", groupBy), having)}
	if len(keys) > 0 && groupBy == commas(keys...) && g.chance(40) {
		if len(keys) > 2 && strings.HasSuffix(keys[0], ".id") {
			keys = keys[:1]
		}
		r.sql, r.ordered = words(r.sql, g.firstRows(total, keys)), true
	}
	return r
}

// firstRows orders by something and then by keys that tell all rows apart.
func (g *generator) firstRows(first string, keys []string) string {
	if !strings.ContainsAny(first, ".(") || strings.IndexAny(first, "0123456789'") == 0 || g.chance(25) {
		// A bare literal would be read as a position.
		first = keys[0]
	}
	return words("order by", commas(words(first, g.direction()), commas(keys...)), g.word("limit 2", "limit 1", "limit 3 offset 1"))
}
