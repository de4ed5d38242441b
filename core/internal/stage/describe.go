package stage

import (
	"slices"

	"github.com/planfront/planfront/core/internal/base/textutil"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

const theResult = "the result"

// summary says what a tree yields, such as "groups of orders and customer".
func (c *cutter) summary(n *algebra.Node) string {
	const mostNamed = 3
	tables := c.tablesUnder(n, nil, map[algebra.CTEID]bool{})
	if len(tables) == 0 {
		return noun(n)
	}
	return noun(n) + " of " + textutil.List(tables, mostNamed)
}

// tablesUnder leaves out the tables that only filter others.
func (c *cutter) tablesUnder(n *algebra.Node, tables []string, seen map[algebra.CTEID]bool) []string {
	inputs := n.Inputs
	switch op := n.Op.(type) {
	case *algebra.Scan:
		if name := op.Table.Name.String(); !slices.Contains(tables, name) {
			tables = append(tables, name)
		}
	case *algebra.Ref:
		if !seen[op.CTE] {
			seen[op.CTE], inputs = true, []*algebra.Node{c.ctes[op.CTE].logical}
		}
	case *algebra.Join:
		if op.Kind == algebra.Semi || op.Kind == algebra.Anti {
			inputs = inputs[:1]
		}
	}
	for _, input := range inputs {
		tables = c.tablesUnder(input, tables, seen)
	}
	return tables
}

func noun(n *algebra.Node) string {
	switch op := n.Op.(type) {
	case *algebra.Aggregate:
		if len(op.Aggregates) == 0 {
			return "keys"
		}
		return "totals"
	case *algebra.Limit:
		return "first rows"
	case *algebra.Join:
		if op.Kind == algebra.Semi {
			return "matching rows"
		}
	case *algebra.Filter, *algebra.Project, *algebra.Sort:
		return noun(n.Inputs[0])
	}
	return "rows"
}
