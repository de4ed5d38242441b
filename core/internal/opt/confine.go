package opt

import (
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/search"
)

// residency is one stay_in of a scenario: on a column, or with none on the whole table.
type residency struct {
	table  *catalog.Table
	column *catalog.Column
	sites  []catalog.SiteID
}

func (r residency) String() string {
	if r.column == nil {
		return fmt.Sprintf("table %q", r.table.Name)
	}
	return fmt.Sprintf("column %q of table %q", r.column.Name, r.table.Name)
}

// residencies returns those of the tables that a tree reads.
func residencies(root *algebra.Node) []residency {
	var found []residency
	seen := map[*catalog.Table]bool{}
	for n := range root.Walk() {
		scan, ok := n.Op.(*algebra.Scan)
		if !ok || seen[scan.Table] {
			continue
		}
		seen[scan.Table], found = true, append(found, residenciesOf(scan.Table)...)
	}
	return found
}

func residenciesOf(table *catalog.Table) (found []residency) {
	if len(table.StayIn) > 0 {
		found = append(found, residency{table, nil, table.StayIn})
	}
	for _, column := range table.Columns {
		if len(column.StayIn) > 0 {
			found = append(found, residency{table, column, column.StayIn})
		}
	}
	return found
}

// confinement follows restricted values from their tables into every column that is computed from them.
type confinement struct {
	query *algebra.Query
	rules []residency
	// free holds the query's own statistics, such as counts and sums, which may go anywhere.
	// The partial ones that a reducer adds are finer than the query asks for, and may not.
	free  algebra.ColumnSet
	sites map[algebra.ColumnID]search.Sites
}

// statistics are the aggregates whose value is not one of their inputs, nor made of them.
var statistics = []string{"count", "sum", "avg", "stddev", "stddev_pop", "stddev_samp", "variance", "var_pop", "var_samp", "corr"}

// confine returns the confinement of the query's tree or an alternative to it.
func confine(q *algebra.Query, root *algebra.Node, rules []residency) *confinement {
	c := &confinement{query: q, rules: rules, sites: map[algebra.ColumnID]search.Sites{}}
	if len(rules) == 0 {
		return c
	}
	for n := range q.Root.Walk() {
		if op, ok := n.Op.(*algebra.Aggregate); ok {
			for _, item := range op.Aggregates {
				if slices.Contains(statistics, item.Expr.Name) {
					c.free.Add(item.Column)
				}
			}
		}
	}
	c.visit(root)
	return c
}

// resultConfinement is that of the query's own tree, where partial aggregates are not free.
func (p *Problem) resultConfinement() *confinement {
	if !p.Partial {
		return p.own.confinement
	}
	c := &confinement{query: p.Query, rules: p.residencies, sites: map[algebra.ColumnID]search.Sites{}}
	c.visit(p.Query.Root)
	return c
}

// of returns the only sites that a row of these columns may reach.
func (c *confinement) of(columns algebra.ColumnSet) search.Sites {
	var sites search.Sites
	if len(c.sites) > 0 {
		for id := range columns.All() {
			sites = search.Intersect(sites, c.sites[id])
		}
	}
	return sites
}

func (c *confinement) limit(id algebra.ColumnID, sites search.Sites) {
	if sites != nil && !c.free.Has(id) {
		c.sites[id] = search.Intersect(c.sites[id], sites)
	}
}

func (c *confinement) visit(n *algebra.Node) {
	if _, recursive := n.Op.(*algebra.Recursive); recursive {
		c.visitRecursion(n)
		return
	}
	for _, child := range n.Children() {
		c.visit(child)
	}
	switch op := n.Op.(type) {
	case *algebra.Scan:
		c.visitScan(op)
	case *algebra.Project:
		c.derive(op.Items...)
	case *algebra.Aggregate:
		c.derive(op.Aggregates...)
	case *algebra.Window:
		for _, f := range op.Functions {
			c.derive(f.Item)
		}
	case *algebra.SetOp:
		for _, sources := range op.Sources {
			c.pass(sources, op.Columns)
		}
	case *algebra.Ref:
		c.pass(op.Sources, op.Columns)
	case *algebra.Values, *algebra.Function:
		for _, id := range n.Defines() {
			c.derive(algebra.Item{Column: id, Expr: algebra.Row(n.Exprs()...)})
		}
	}
}

func (c *confinement) visitScan(scan *algebra.Scan) {
	for _, rule := range c.rules {
		for _, id := range scan.Columns {
			column := c.query.Columns[id]
			if rule.table == scan.Table && (rule.column == nil || rule.column == column.Stored || column.WholeRow()) {
				c.limit(id, bitset.Of(rule.sites...))
			}
		}
	}
}

// visitRecursion takes any value that enters a recursion to reach all its columns, as rounds can pass it on.
func (c *confinement) visitRecursion(n *algebra.Node) {
	op := n.Op.(*algebra.Recursive)
	var sites search.Sites
	for i, input := range n.Inputs {
		c.visit(input)
		sites = search.Intersect(sites, c.of(bitset.Of(op.Sources[i]...)))
	}
	for _, id := range op.Columns {
		c.limit(id, sites)
	}
}

func (c *confinement) pass(sources, columns []algebra.ColumnID) {
	for i, id := range columns {
		c.limit(id, c.sites[sources[i]])
	}
}

func (c *confinement) derive(items ...algebra.Item) {
	for _, item := range items {
		reads := item.Expr.Columns()
		for part := range item.Expr.Walk() {
			if part.Kind == algebra.Nested {
				reads.AddAll(bitset.Of(part.Subquery.Columns...))
			}
		}
		c.limit(item.Column, c.of(reads))
	}
}
