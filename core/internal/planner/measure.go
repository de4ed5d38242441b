package planner

import (
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/search"
)

// soleAliases returns the aliases that name exactly one scan of a tree, which is what known_rows can speak of.
func soleAliases(root *algebra.Node) map[string]bool {
	sole := map[string]bool{}
	for n := range root.Walk() {
		if scan, ok := n.Op.(*algebra.Scan); ok {
			_, seen := sole[scan.Alias]
			sole[scan.Alias] = !seen && scan.Fragment == nil
		}
	}
	return sole
}

// mostCounted bounds the tables of a join that stages offer to count, since each count spells its join out again.
const mostCounted = 32

// aliasesOf returns the aliases whose filtered inner join a node is, or nil if it is anything else.
func (t *translation) aliasesOf(n *search.Path) []string {
	switch o := t.origin(n); {
	case !t.staged || o.node.Dependent() || o.node.Has(algebra.Volatile):
	case o.role == reading && t.aliases[o.label.Alias] && !o.partlyFiltered:
		return []string{o.label.Alias}
	case o.role == joining && n.Tables.Len() <= mostCounted && o.block.join(n.Tables, n.LeftTables).Kind == algebra.Inner:
		if left, right := t.aliasesOf(n.Inputs[0]), t.aliasesOf(n.Inputs[1]); left != nil && right != nil {
			return append(left, right...)
		}
	}
	return nil
}
