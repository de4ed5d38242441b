// Package generate writes random SELECT statements, with data to run them on and sites to hold it.
//
// Every query is deterministic: whatever picks among rows (LIMIT, DISTINCT ON,
// row_number) does so under an order that ties only equal rows. A few break a
// rule of PostgreSQL's that the grammar does not track; the caller skips those.
package generate

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// Query is a generated statement.
type Query struct {
	SQL string
	// Ordered is set when the statement fixes the order of its rows.
	Ordered bool

	choices *choices
}

// New returns the query of a seed.
func New(seed uint64) Query {
	return run(chooser{random: rand.New(rand.NewPCG(seed, 1))})
}

// Shrink returns the shortest query that it finds for which fails still holds.
func (q Query) Shrink(fails func(Query) bool) Query {
	tried := map[string]bool{}
	for before := ""; q.SQL != before; {
		before = q.SQL
		for i := 0; i < len(q.choices.all()); i++ {
			q = q.shrinkPart(q.choices.all()[i], func(candidate Query) bool {
				fresh := !tried[candidate.SQL]
				tried[candidate.SQL] = true
				return fresh && fails(candidate)
			})
		}
	}
	return q
}

func (q Query) shrinkPart(target *choices, fails func(Query) bool) Query {
	original := *target
	for _, simpler := range original.simpler() {
		*target = simpler
		candidate := run(chooser{given: q.choices})
		*target = original
		if len(candidate.SQL) < len(q.SQL) && fails(candidate) {
			return candidate
		}
	}
	return q
}

// generator holds what is spent or numbered across one statement.
type generator struct {
	*chooser
	// tables is how many more tables the statement should read.
	tables int
	// depth is the nesting of the query being written, and exprDepth that of its expression.
	depth, exprDepth int
	names            int
}

func run(c chooser) Query {
	c.made = &choices{}
	g := &generator{chooser: &c}
	g.tables = []int{12, 3, 5, 8}[g.pick(1, 3, 4, 3)]
	var r result
	switch g.pick(63, 22, 15) {
	case 0:
		r = g.query(&scope{}, nil)
	case 1:
		r = g.report()
	default:
		r = g.poisoned()
	}
	return Query{SQL: r.sql, Ordered: r.ordered, choices: c.made}
}

// nesting returns the weight if there is room for another subquery or table, and otherwise zero.
func (g *generator) nesting(weight int) int {
	const deepest = 4
	return when(g.tables > 0 && g.depth <= deepest, weight)
}

func when(possible bool, weight int) int {
	if possible {
		return weight
	}
	return 0
}

func (g *generator) name(prefix string) string {
	g.names++
	return prefix + strconv.Itoa(g.names)
}

// words joins the parts that are not empty.
func words(parts ...string) string { return joined(" ", parts) }

func commas(parts ...string) string { return joined(", ", parts) }

func joined(separator string, parts []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(p string) bool { return p == "" }), separator)
}

// clause returns nothing for an empty body.
func clause(keyword, body string) string {
	if body == "" {
		return ""
	}
	return keyword + " " + body
}

func parens(sql string) string { return "(" + sql + ")" }

func call(function string, args ...string) string { return function + parens(commas(args...)) }
