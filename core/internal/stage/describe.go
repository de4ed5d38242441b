package stage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

const theResult = "the result"

// summary says what a tree yields, such as "groups of orders and customer".
func (c *cutter) summary(n *algebra.Node) string {
	const mostNamed = 3
	tables := c.tablesUnder(n, nil, map[algebra.CTEID]bool{})
	switch last := len(tables) - 1; {
	case last < 0:
		return noun(n)
	case last >= mostNamed:
		return fmt.Sprintf("%s of %s and %d more", noun(n), strings.Join(tables[:mostNamed-1], ", "), len(tables)-mostNamed+1)
	case last > 0:
		return noun(n) + " of " + strings.Join(tables[:last], ", ") + " and " + tables[last]
	}
	return noun(n) + " of " + tables[0]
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
			seen[op.CTE], inputs = true, []*algebra.Node{c.trees[op.CTE]}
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
