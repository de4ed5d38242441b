package algebra

import (
	"maps"
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
)

// Clone returns a query that can gain columns, and take another root, without changing q.
func (q *Query) Clone() *Query {
	clone := *q
	clone.Columns = slices.Clone(q.Columns)
	return &clone
}

// Import is Copy for a tree of any query. Free columns keep their numbers.
func (q *Query) Import(from *Query, n *Node) (*Node, map[ColumnID]ColumnID) {
	renamed := map[ColumnID]ColumnID{}
	for node := range n.Walk() {
		for _, id := range node.Defines() {
			renamed[id] = q.AddColumn(from.Columns[id])
		}
	}
	return n.Rename(renamed), renamed
}

// ImportFragments gives q the predicates of a table's fragments, from a query that reads the table.
func (q *Query) ImportFragments(from *Query, table *catalog.Table) {
	if len(table.Fragments) == 0 || q.Fragments[table.Fragments[0]] != nil {
		return
	}
	fragments := map[*catalog.Fragment]*Expr{}
	maps.Copy(fragments, q.Fragments)
	for _, f := range table.Fragments {
		own := map[ColumnID]*Expr{}
		for id := range from.Fragments[f].Columns().All() {
			own[id] = q.Read(q.AddColumn(from.Columns[id]))
		}
		fragments[f] = from.Fragments[f].Substitute(own)
	}
	q.Fragments = fragments
}
