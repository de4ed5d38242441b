package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// fetchLate leaves wide columns out of a top-N, and fetches them by primary key for the rows that win.
//
// Identity: top(n, Q(T)) = top(n, Q(T without c)) join T on the primary key, sorted again.
// Precondition: nothing below the limit reads c, and T's key reaches it.
//
//	select c.address from customer c join orders o on ... order by o.total limit 10
//	-- carries c.id through the join and the sort, then reads ten addresses
//	the same ordered by c.address   -- stays: the sort needs it
var fetchLate = reducer{"fetch-late", func(r *explorer, n *algebra.Node) []*algebra.Node {
	if _, isLimit := n.Op.(*algebra.Limit); !isLimit || r.rows(n.Inputs[0]) < worthwhile*r.rows(n) {
		return nil
	}
	fetched := n
	for part := range n.Walk() {
		if scan, ok := part.Op.(*algebra.Scan); ok {
			fetched = r.fetchAfter(fetched, scan)
		}
	}
	if fetched == n {
		return nil
	}
	return []*algebra.Node{inOrderOf(n, fetched)}
}}

// leastWidth is the bytes per row that must be saved to pay for another join.
const leastWidth = 32

// fetchAfter returns the tree with a scan's unread columns joined on afterwards, if they are wide.
func (r *explorer) fetchAfter(n *algebra.Node, scan *algebra.Scan) *algebra.Node {
	key := r.primaryKeyOf(scan)
	if len(key) == 0 || !bitset.Of(scan.Columns...).Intersects(n.Output()) {
		return n
	}
	idle, width := bitset.Of(scan.Columns...).Intersection(n.Output()).Without(readDespite(n, bitset.Of(key...))), 0.0
	for id := range idle.All() {
		if r.q.Columns[id].WholeRow() {
			return n
		}
		width += r.q.Columns[id].Stored.Width
	}
	narrow := withoutColumns(n, scan, idle, key)
	if width < leastWidth || !bitset.Of(key...).SubsetOf(narrow.Output()) {
		return n
	}
	again := *scan
	again.Alias, again.Columns = scan.Alias+"_late", slices.Collect(idle.All())
	var on []*algebra.Expr
	for _, id := range key {
		c := r.q.Columns[id]
		c.Relation = again.Alias
		twin := r.q.AddColumn(c)
		again.Columns, on = append(again.Columns, twin), append(on, algebra.Compare(r.q.Read(twin), "=", r.q.Read(id)))
	}
	if bitset.Of(key...).SubsetOf(r.notNull(narrow)) {
		return join(algebra.Inner, narrow, algebra.New(&again), on...)
	}
	return join(algebra.Left, narrow, algebra.New(&again), on...)
}

// primaryKeyOf returns columns for the primary key of a scan's table, new ones where the scan has none.
func (r *explorer) primaryKeyOf(scan *algebra.Scan) []algebra.ColumnID {
	if scan.Fragment != nil || !all(scan.Table.PrimaryKey, func(c *catalog.Column) bool { return family(c.Type) != "" }) {
		return nil
	}
	return each(scan.Table.PrimaryKey, func(stored *catalog.Column) algebra.ColumnID { return r.columnOf(scan, stored) })
}

// columnOf returns a scan's column for a stored one, or a new column that the scan could define.
func (r *rewriter) columnOf(scan *algebra.Scan, stored *catalog.Column) algebra.ColumnID {
	if id, ok := r.columnFor(scan.Columns, stored); ok {
		return id
	}
	return r.q.AddColumn(algebra.Column{Relation: scan.Alias, Name: stored.Name, Type: stored.Type, Table: scan.Table, Stored: stored})
}

// readDespite returns the key and the columns that the tree reads, other than as group keys beside that key.
func readDespite(n *algebra.Node, key algebra.ColumnSet) algebra.ColumnSet {
	read := slices.Clone(key)
	for part := range n.Walk() {
		if op, ok := part.Op.(*algebra.Aggregate); ok && op.Sets == nil && key.SubsetOf(bitset.Of(op.Keys...)) {
			read.AddAll(algebra.ColumnsOf(part.Exprs()...))
		} else {
			read.AddAll(part.Reads())
		}
	}
	return read
}

// withoutColumns returns the tree with a scan that has the key in place of the idle columns.
func withoutColumns(n *algebra.Node, scan *algebra.Scan, idle algebra.ColumnSet, key []algebra.ColumnID) *algebra.Node {
	if n.Op == algebra.Operator(scan) {
		narrow := *scan
		narrow.Columns = slices.Collect(bitset.Of(slices.Concat(key, scan.Columns)...).Without(idle).All())
		return algebra.New(&narrow)
	}
	n = n.MapInputs(func(input *algebra.Node) *algebra.Node { return withoutColumns(input, scan, idle, key) })
	if op, ok := n.Op.(*algebra.Aggregate); ok && slices.ContainsFunc(op.Keys, idle.Has) {
		_, keys := partition(op.Keys, idle.Has)
		return algebra.New(&algebra.Aggregate{Keys: keys, Aggregates: op.Aggregates}, n.Inputs...)
	}
	return n
}
