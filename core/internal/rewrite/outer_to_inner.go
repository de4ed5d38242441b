package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/algebra"
	"github.com/planfront/planfront/core/internal/catalog"
)

// outerToInner drops an outer join's padding where no padded row survives, or none arises.
//
//	a left join b on a.k = b.k where b.x > 0                -- inner: NULL > 0 is not true
//	child left join parent on child.fk = parent.id          -- inner if fk is a NOT NULL foreign key
//	a left join b on a.k = b.k where coalesce(b.x, 1) > 0   -- stays
var outerToInner = rule{"outer-to-inner", func(r *rewriter, root *algebra.Node) *algebra.Node { return r.unpad(root, nil) }}

// unpad rewrites a tree whose rows matter only if they pass the later conditions.
func (r *rewriter) unpad(n *algebra.Node, later []*algebra.Expr) *algebra.Node {
	n = n.MapSubqueries(func(s *algebra.Subquery) *algebra.Node { return r.unpad(s.Root, nil) })
	switch op := n.Op.(type) {
	case *algebra.Join:
		return r.unpadJoin(n, *op, later)
	case *algebra.Filter:
		later = slices.Concat(op.Conditions, later)
	case *algebra.Project:
		if slices.ContainsFunc(op.Items, isVolatileItem) {
			later = nil
		}
	default:
		later = nil
	}
	return n.MapInputs(func(input *algebra.Node) *algebra.Node { return r.unpad(input, later) })
}

func (r *rewriter) unpadJoin(n *algebra.Node, op algebra.Join, later []*algebra.Expr) *algebra.Node {
	left, right, written := n.Inputs[0], n.Inputs[1], op.Kind
	if op.Kind == algebra.Full {
		if r.dropsPadding(left, later) {
			op.Kind = algebra.Left
		} else if r.dropsPadding(right, later) {
			op.Kind, left, right = algebra.Left, right, left
		}
	}
	if op.Kind == algebra.Left && (r.dropsPadding(right, later) || r.followsForeignKey(left, right, op.Conditions)) {
		op.Kind = algebra.Inner
	}
	forLeft, forRight := later, op.Conditions
	switch op.Kind {
	case algebra.Full:
		forLeft, forRight = nil, nil
	case algebra.Inner, algebra.Semi:
		forLeft = append(slices.Clip(later), op.Conditions...)
		forRight = forLeft
	default:
	}
	left, right = r.unpad(left, forLeft), r.unpad(right, forRight)
	if op.Kind == written {
		return n.WithInputs(left, right)
	}
	return algebra.New(&op, left, right)
}

func (r *rewriter) dropsPadding(side *algebra.Node, later []*algebra.Expr) bool {
	i := slices.IndexFunc(later, func(e *algebra.Expr) bool { return e.RejectsNulls(side.Output()) && !isVolatile(e) })
	if i >= 0 {
		r.because("%s drops every row that the outer join pads with NULLs.", later[i])
	}
	return i >= 0
}

// followsForeignKey reports whether the conditions are exactly a foreign key from
// non-NULL columns of left to a table that right yields in full.
func (r *rewriter) followsForeignKey(left, right *algebra.Node, conditions []*algebra.Expr) bool {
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
		return ok && all(children, func(id algebra.ColumnID) bool { return slices.Contains(scan.Columns, id) }) && slices.ContainsFunc(scan.Table.ForeignKeys, isKey)
	}
	if !left.Contains(ofOneScan) || !all(children, r.notNull(left).Has) {
		return false
	}
	r.because("%s follows a foreign key that is never NULL here, so every row has a match.", algebra.AllOf(conditions...))
	return true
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
