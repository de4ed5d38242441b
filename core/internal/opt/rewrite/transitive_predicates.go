package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// transitivePredicates carries what is known of a column to the columns that equal it.
//
// Identity: x = y and p(x) implies p(y).
// Precondition: p compares x with constants and cannot fail, x and y compare exactly, and the join may drop rows
// of y's side.
//
//	a.k = b.k and a.k < 9                     -- adds b.k < 9
//	a.k = b.k and b.k = c.k                   -- adds a.k = c.k, another way to join
//	a left join b on a.k = b.k and b.k < 9    -- adds nothing for a
var transitivePredicates = rule{"transitive-predicates", (*rewriter).inferPredicates}

// largestClass bounds the equalities added, which grow with the square of the columns that are all equal.
const largestClass = 8

func (r *rewriter) inferPredicates(n *algebra.Node) *algebra.Node {
	switch kind := joinKind(n); {
	case kind == algebra.Inner && !n.Lateral():
		return r.inferInBlock(n)
	case kind == "" || kind == algebra.Full:
		return n.MapChildren(r.inferPredicates)
	}
	n = n.MapChildren(r.inferPredicates)
	equalities := passing(conditionsOf(n), Equates)
	if equalities == nil {
		return n
	}
	columns := algebra.ColumnsOf(equalities...)
	found := restrictions(n.Inputs[0], columns)
	if joinKind(n) == algebra.Semi {
		found = append(found, restrictions(n.Inputs[1], columns)...)
	}
	known := indexRestrictions(found)
	var added []*algebra.Expr
	for _, e := range equalities {
		added = append(added, r.carry(known, e.Args)...)
	}
	if added == nil {
		return n
	}
	return withConditions(n, slices.Concat(conditionsOf(n), added))
}

func (r *rewriter) inferInBlock(n *algebra.Node) *algebra.Node {
	inputs, conditions := innerJoins(n)
	equalities := passing(conditions, func(e *algebra.Expr) bool { return Equates(e) && e.Columns().SubsetOf(n.Output()) })
	known, written := indexRestrictions(restrictions(n, algebra.ColumnsOf(equalities...))), setOf(equalities)
	var added []*algebra.Expr
	for _, class := range equalBy(equalities).classes {
		added = append(added, r.carry(known, class)...)
		if len(class) <= largestClass {
			added = append(added, r.missingEqualities(class, written, inputs)...)
		}
	}
	return algebra.Where(mapTopmost(n, among(inputs), r.inferPredicates), added...)
}

// Equates reports whether a condition is an equality of two columns whose types compare exactly.
func Equates(e *algebra.Expr) bool {
	return isEquality(e) && all(e.Args, isColumn) && comparesAsItself(e.Args[0], e.Args[1])
}

// equalColumns groups the columns that some equalities connect.
type equalColumns struct {
	classes [][]*algebra.Expr
	classOf map[algebra.ColumnID]int
	// redundant are the equalities that follow from those before them.
	redundant []*algebra.Expr
}

func equalBy(equalities []*algebra.Expr) equalColumns {
	c := equalColumns{classOf: map[algebra.ColumnID]int{}}
	find := func(column *algebra.Expr) int {
		if _, seen := c.classOf[column.Column]; !seen {
			c.classOf[column.Column], c.classes = len(c.classes), append(c.classes, []*algebra.Expr{column})
		}
		return c.classOf[column.Column]
	}
	for _, e := range equalities {
		a, b := find(e.Args[0]), find(e.Args[1])
		if a == b {
			c.redundant = append(c.redundant, e)
			continue
		}
		for _, column := range c.classes[b] {
			c.classOf[column.Column] = a
		}
		c.classes[a], c.classes[b] = append(c.classes[a], c.classes[b]...), nil
	}
	return c
}

func (r *rewriter) missingEqualities(class []*algebra.Expr, equalities *conditionSet, inputs []*algebra.Node) []*algebra.Expr {
	var missing []*algebra.Expr
	for i, a := range class {
		for _, b := range class[:i] {
			e := algebra.Compare(b, "=", a)
			together := func(input *algebra.Node) bool { return input.Output().Has(a.Column) && input.Output().Has(b.Column) }
			if !equalities.has(e) && !slices.ContainsFunc(inputs, together) {
				r.because("%s follows from the other equalities, and offers another way to join.", e)
				missing = append(missing, implied(e))
			}
		}
	}
	return missing
}

// restrictionIndex is a list of restrictions.
type restrictionIndex struct {
	*conditionSet
	// about holds the positions of each column's.
	about map[algebra.ColumnID][]int
}

func indexRestrictions(restrictions []*algebra.Expr) restrictionIndex {
	k := restrictionIndex{setOf(restrictions), map[algebra.ColumnID][]int{}}
	for i, e := range k.list {
		id := restricted(e).Column
		k.about[id] = append(k.about[id], i)
	}
	return k
}

// carry restates each known restriction on one of the equal columns for the others.
func (r *rewriter) carry(known restrictionIndex, equal []*algebra.Expr) []*algebra.Expr {
	var positions []int
	for _, column := range equal {
		positions = append(positions, known.about[column.Column]...)
	}
	slices.Sort(positions)
	var added []*algebra.Expr
	for _, position := range positions {
		restriction := known.list[position]
		from := restricted(restriction)
		if !r.afford(restriction.Size() * (len(equal) - 1)) {
			continue
		}
		for _, to := range equal {
			// An untyped literal is read as the column's type, which might not hold it.
			if to.Type.Name != from.Type.Name && to.Type.Numeric() && slices.ContainsFunc(restriction.Args, (*algebra.Expr).Untyped) {
				continue
			}
			e := restriction.Substitute(map[algebra.ColumnID]*algebra.Expr{from.Column: to})
			if !e.Has(algebra.MayFail) && !known.has(e) && !r.derived.has(e) {
				r.because("%s holds and %s equals %s, so %s holds too.", restriction, from, to, e)
				r.derived.add(e)
				added = append(added, e)
			}
		}
	}
	return added
}

// restrictions returns the comparisons of one of the columns with constants that hold in all of the tree's rows.
func restrictions(n *algebra.Node, columns algebra.ColumnSet) []*algebra.Expr {
	columns = columns.Intersection(n.Output())
	var found []*algebra.Expr
	var visit func(*algebra.Node)
	visit = func(part *algebra.Node) {
		if !part.Output().Intersects(columns) {
			return
		}
		inputs, conditions := part.Inputs, conditionsOf(part)
		switch op := part.Op.(type) {
		case *algebra.Filter, *algebra.Project, *algebra.Sort, *algebra.Limit, *algebra.Window, *algebra.DistinctOn:
		case *algebra.Aggregate:
			if op.Sets != nil {
				return
			}
		case *algebra.Join:
			if op.Kind == algebra.Full {
				return
			} else if op.Kind != algebra.Inner {
				inputs, conditions = inputs[:1], nil
			}
		default:
			return
		}
		for _, e := range conditions {
			if column := restricted(e); column != nil && columns.Has(column.Column) {
				found = append(found, e)
			}
		}
		for _, input := range inputs {
			visit(input)
		}
	}
	visit(n)
	return found
}

// restricted returns the column that e compares with constants, or nil.
func restricted(e *algebra.Expr) *algebra.Expr {
	if !isComparison(e) && e.Kind != algebra.In {
		return nil
	}
	columns, others := partition(e.Args, isColumn)
	constant := func(e *algebra.Expr) bool {
		return e.Columns().Empty() && !e.HasSubquery() && !e.Has(algebra.Volatile|algebra.MayFail)
	}
	if len(columns) != 1 || !all(others, constant) {
		return nil
	}
	// Text is compared with char(n) in one way, and varchar in another.
	textual := columns[0].Type.Name == "text" || columns[0].Type.Name == "varchar"
	exact := func(other *algebra.Expr) bool {
		return comparesAsItself(columns[0], other) || other.Kind == algebra.Parameter
	}
	if textual && !all(others, exact) {
		return nil
	}
	return columns[0]
}
