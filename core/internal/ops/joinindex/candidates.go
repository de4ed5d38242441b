package joinindex

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
)

// candidate is a join index that might be advised.
type candidate struct {
	*join
	name string
	keys [2][]*catalog.Column
	// copies names the index's column for each of the keys'.
	copies [2][]string
	// queries are the positions of those that it applies to.
	queries []int
	// weight is the rows of both tables, once for each run of those queries.
	weight float64
	// fragments holds the predicates of the tables' fragments.
	fragments *algebra.Query
}

// occurrence is a join that a query makes.
type occurrence struct {
	*join
	query int
}

// mostProposed bounds the joins that are compared with every query's.
const mostProposed = 1000

// candidates returns an index for each of the workload's joins, and for its equalities alone. The weightiest come first.
func (a *adviser) candidates(ctx context.Context) ([]*candidate, error) {
	var proposed []*candidate
	made := map[[2]*catalog.Table][]occurrence{}
	for i, text := range a.Queries {
		q, _, err := a.catalog.Bind(text)
		if err != nil {
			return nil, err
		}
		if _, err := rewrite.Apply(ctx, q); err != nil {
			return nil, err
		} else if q.Verbatim != "" {
			continue
		}
		for _, found := range rewrite.TableJoins(q) {
			for _, j := range spellings(q, found, func(*algebra.Expr) bool { return true }) {
				made[j.tables] = append(made[j.tables], occurrence{j, i})
			}
			proposed = a.propose(proposed, q, found)
		}
	}
	for _, c := range proposed {
		for _, o := range made[c.tables] {
			if o.implies(c.join) && !slices.Contains(c.queries, o.query) {
				c.queries, c.weight = append(c.queries, o.query), c.weight+a.Frequencies[o.query]*(c.tables[0].Rows+c.tables[1].Rows)
			}
		}
	}
	proposed = slices.DeleteFunc(proposed, func(c *candidate) bool { return c.weight == 0 })
	slices.SortStableFunc(proposed, func(x, y *candidate) int { return cmp.Compare(y.weight, x.weight) })
	return proposed, nil
}

// propose adds the indexes for a query's join, unless they are there or declared already.
func (a *adviser) propose(proposed []*candidate, q *algebra.Query, found rewrite.TableJoin) []*candidate {
	written := func(e *algebra.Expr) bool { return e.Traits&algebra.Implied == 0 }
	equality := func(e *algebra.Expr) bool { return written(e) && isEquality(e) }
	for _, test := range []func(*algebra.Expr) bool{written, equality} {
		joins := spellings(q, found, test)
		if joins == nil || len(proposed) == mostProposed || slices.ContainsFunc(a.declared, joins[0].is) ||
			slices.ContainsFunc(proposed, func(c *candidate) bool { return c.is(joins[0]) }) {
			continue
		}
		c := &candidate{join: joins[0], fragments: q}
		for side, table := range c.tables {
			c.keys[side] = narrowestKey(table)
			if c.keys[side] == nil && !slices.Contains(a.keyless, table.Name.String()) {
				a.keyless = append(a.keyless, table.Name.String())
			}
		}
		if c.keys[0] != nil && c.keys[1] != nil {
			proposed = append(proposed, c)
		}
	}
	return proposed
}

// narrowestKey returns columns that identify each of the table's rows, the primary key among equals, or nil.
func narrowestKey(table *catalog.Table) []*catalog.Column {
	keys := slices.DeleteFunc(append([][]*catalog.Column{table.PrimaryKey}, table.Keys...), func(key []*catalog.Column) bool {
		return len(key) == 0 || slices.ContainsFunc(key, func(c *catalog.Column) bool { return !c.NotNull })
	})
	if len(keys) == 0 {
		return nil
	}
	return slices.MinFunc(keys, func(x, y []*catalog.Column) int { return cmp.Compare(widthOf(x), widthOf(y)) })
}

func widthOf(columns []*catalog.Column) (width float64) {
	for _, column := range columns {
		width += column.Width
	}
	return width
}

// longestStem leaves a name room for a number, and for the suffixes of what the DDL creates beside the index.
const longestStem = catalog.LongestName - len("_pairs_999_remote_999")

// giveName gives a candidate's table a name that nothing else has, and names its columns.
func (a *adviser) giveName(c *candidate) {
	c.name = unused(stem(c.tables[0].Name.Object, c.tables[1].Name.Object)+"_pairs", func(name string) bool {
		return a.names[name] || a.names[name+writerSuffix]
	})
	a.names[c.name] = true
	for side, key := range c.keys {
		owner := c.tables[side].Name.Object
		if owner == c.tables[1-side].Name.Object {
			owner = c.aliases[side]
		}
		for _, column := range key {
			taken := func(name string) bool { return slices.Contains(slices.Concat(c.copies[:]...), name) }
			c.copies[side] = append(c.copies[side], unused(stem(owner, column.Name), taken))
		}
	}
}

// stem makes one short, plain name of several.
func stem(parts ...string) string {
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return '_'
	}, strings.Join(parts, "_"))
	return clipped(name, longestStem)
}

func clipped(name string, bytes int) string {
	return strings.ToValidUTF8(name[:min(len(name), bytes)], "")
}

func unused(wanted string, taken func(string) bool) string {
	name := wanted
	for i := 2; taken(name); i++ {
		name = wanted + "_" + strconv.Itoa(i)
	}
	return name
}

// sql returns the query of the index's rows.
func (c *candidate) sql() string {
	return c.pairsOf(fullPathOf(c.tables[0]), fullPathOf(c.tables[1]), " ")
}

// pairsOf returns the query with these FROM items in place of its tables, and a separator between its clauses.
func (c *candidate) pairsOf(left, right, separator string) string {
	var items []string
	for side, key := range c.keys {
		for i, column := range qualified(c.aliases[side], catalog.ColumnNames(key)) {
			items = append(items, column+" as "+quote.Name(c.copies[side][i]))
		}
	}
	return "select " + strings.Join(items, ", ") + separator +
		"from " + left + " " + c.aliases[0] + " join " + right + " " + c.aliases[1] + " on " + c.on
}

// pathOf names a table at one of its sites.
func pathOf(table *catalog.Table) string { return quote.Path(table.Name.Schema, table.Name.Object) }

// fullPathOf names a table in a query that is to be planned.
func fullPathOf(table *catalog.Table) string {
	if name := table.FullName(); name.Site != "" {
		return name.String()
	}
	return pathOf(table)
}

func qualified(alias string, names []string) []string {
	columns := make([]string, len(names))
	for i, name := range names {
		columns[i] = alias + "." + quote.Name(name)
	}
	return columns
}
