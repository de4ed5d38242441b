package generate

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Workload returns a few queries with work in common. An even seed gives a dashboard: one
// join under other filters and groupings. An odd one gives any query, with other constants.
func Workload(seed uint64) []Query {
	random := rand.New(rand.NewPCG(seed, 4))
	queries := make([]Query, 2+random.IntN(3))
	if seed%2 == 0 {
		dashboard(queries, random)
		return queries
	}
	original := New(seed)
	for i := range queries {
		queries[i] = Query{Ordered: original.Ordered, SQL: comparedConstant.ReplaceAllStringFunc(original.SQL, func(comparison string) string {
			if i == 0 || random.IntN(2) == 0 {
				return comparison
			}
			return comparison[:len(comparison)-2] + strconv.Itoa(random.IntN(6)) + comparison[len(comparison)-1:]
		})}
	}
	return queries
}

var (
	comparedConstant = regexp.MustCompile(`[=<>] \d[ )]`)
	shopKey          = regexp.MustCompile(`\w+\.shop_id`)
)

func dashboard(queries []Query, random *rand.Rand) {
	g := &generator{chooser: &chooser{random: random, made: &choices{}}, tables: 8}
	from, _, _ := g.keyedJoins()
	s := (&scope{}).inner(from.relations...)
	simple := func() string { return words(g.own(s, integer), g.comparison(), g.literal(integer)) }
	everyone := g.optional("where", 30, simple)
	for i := range queries {
		g.tables = 1
		filters := []string{g.optional("where", 60, simple), everyone, g.optional("where", 35, func() string { return parens(g.condition(s)) })}
		tables, s := from.sql, s
		if key := shopKey.FindString(strings.Join(fieldNames(slices.Concat(from.relations...)), " ")); key != "" && g.chance(40) {
			shop := g.read(storedTables()[1])
			wider := from.beside(shop, words(from.sql, "join", shop.sql, "on", shop.relations[0][0].name, "=", key))
			tables, s = wider.sql, (&scope{}).inner(wider.relations...)
		} else if g.chance(25) {
			tables = g.joinedOn(from, g.read(oneOf(g.chooser, tablesOnly())), nil).sql
		}
		rows := words("from", tables, clause("where", joined(" and ", filters)))
		if g.chance(20) {
			queries[i].SQL = words("select", commas(g.items(s, g.kinds(), false)...), rows)
		} else {
			r := g.summary(s, rows)
			queries[i] = Query{SQL: r.sql, Ordered: r.ordered}
		}
	}
}
