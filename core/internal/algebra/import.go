package algebra

import "slices"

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
