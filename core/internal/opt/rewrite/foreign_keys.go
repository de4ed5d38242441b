package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// followsForeignKey reports whether every row of left has one match in right, whichever copies are read.
func (r *rewriter) followsForeignKey(left, right *algebra.Node, conditions []*algebra.Expr) bool {
	return r.hasForeignKey(left, right, conditions, (*catalog.Table).AlwaysMatches)
}

// matchingParent returns right in a form in which every row of left has one match, or nil.
// A key into a replicated table holds at the child's own site, so only that copy may then be read.
func (r *rewriter) matchingParent(left, right *algebra.Node, conditions []*algebra.Expr) *algebra.Node {
	if r.followsForeignKey(left, right, conditions) {
		return right
	}
	var home []catalog.SiteID
	besideACopy := func(child *catalog.Table, key catalog.ForeignKey) bool {
		home = child.Sites
		return len(home) == 1 && child.LocalTo == "" && len(key.Parent.Fragments) == 0 && slices.Contains(key.Parent.Sites, home[0])
	}
	parent := wholeTable(right)
	if !r.hasForeignKey(left, right, conditions, besideACopy) || parent.Replicas != nil || r.root.Rereads()[parent.Source()] {
		return nil
	}
	return readingAt(right, home)
}

// readingAt restricts the scan that wholeTable finds.
func readingAt(n *algebra.Node, replicas []catalog.SiteID) *algebra.Node {
	if scan, ok := n.Op.(*algebra.Scan); ok {
		restricted := *scan
		restricted.Replicas = replicas
		return algebra.New(&restricted)
	}
	return n.WithInputs(append([]*algebra.Node{readingAt(n.Inputs[0], replicas)}, n.Inputs[1:]...)...)
}

// hasForeignKey reports whether the conditions are exactly a foreign key that holds, from
// non-NULL columns of left to a table that right yields in full.
func (r *rewriter) hasForeignKey(left, right *algebra.Node, conditions []*algebra.Expr, holds func(*catalog.Table, catalog.ForeignKey) bool) bool {
	parent := wholeTable(right)
	if parent == nil || len(conditions) == 0 {
		return false
	}
	var children []algebra.ColumnID
	parentOf := map[*catalog.Column]*catalog.Column{}
	for _, e := range conditions {
		l, p, ok := e.Sides(left.Output(), right.Output())
		if !ok || !isEquality(e) || !r.stored(l) || !r.stored(p) || !slices.Contains(parent.Columns, p.Column) {
			return false
		}
		children, parentOf[r.q.Columns[l.Column].Stored] = append(children, l.Column), r.q.Columns[p.Column].Stored
	}
	isKey := func(key catalog.ForeignKey) bool {
		matched := 0
		for i, c := range key.Columns {
			if parentOf[c] == key.ParentColumns[i] {
				matched++
			}
		}
		return key.Parent == parent.Table && matched == len(key.Columns) && matched == len(conditions)
	}
	ofOneScan := func(n *algebra.Node) bool {
		scan, ok := n.Op.(*algebra.Scan)
		return ok && all(children, func(id algebra.ColumnID) bool { return slices.Contains(scan.Columns, id) }) &&
			slices.ContainsFunc(scan.Table.ForeignKeys, func(key catalog.ForeignKey) bool { return isKey(key) && holds(scan.Table, key) })
	}
	return left.Contains(ofOneScan) && all(children, r.notNull(left).Has)
}

// wholeTable returns the scan of which n yields every row, or nil.
func wholeTable(n *algebra.Node) *algebra.Scan {
	switch op := n.Op.(type) {
	case *algebra.Scan:
		if !op.Only && op.Sample == nil {
			return op
		}
	case *algebra.Project:
		if !slices.ContainsFunc(op.Items, isVolatileItem) {
			return wholeTable(n.Inputs[0])
		}
	case *algebra.Join:
		if op.Kind == algebra.Left {
			return wholeTable(n.Inputs[0])
		}
	}
	return nil
}
