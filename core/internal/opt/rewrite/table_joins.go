package rewrite

import (
	"context"
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// TableJoin is two stored tables, and the conditions that join them.
type TableJoin struct {
	Tables [2]*catalog.Table
	// Columns are those that each table yields.
	Columns    [2]algebra.ColumnSet
	Conditions []*algebra.Expr
}

// AsTableJoin returns a bound query as a join of two whole tables, if that is all it is.
// The conditions have the form that Apply gives to those of any query.
func AsTableJoin(ctx context.Context, q *algebra.Query) (j TableJoin, ok bool) {
	r := &rewriter{ctx: ctx, q: q, root: q.Root}
	r.run(mergeOperators, factorOr, orToIn)
	inputs, conditions := innerJoins(r.root)
	if len(inputs) != len(j.Tables) {
		return j, false
	}
	for i, input := range inputs {
		scan, ok := input.Op.(*algebra.Scan)
		if !ok || scan.Only || scan.Sample != nil || scan.Replicas != nil {
			return j, false
		}
		j.Tables[i], j.Columns[i] = scan.Table, input.Output()
	}
	j.Conditions = conditions
	return j, true
}

// TableJoins returns the joins of a rewritten query that a join index could stand in for.
func TableJoins(q *algebra.Query) []TableJoin {
	return each((&rewriter{q: q}).joinEdges(q.Root), func(m joinEdge) TableJoin {
		return TableJoin{
			Tables:     [2]*catalog.Table{m.sides[0].table, m.sides[1].table},
			Columns:    [2]algebra.ColumnSet{m.sides[0].node.Output(), m.sides[1].node.Output()},
			Conditions: m.between,
		}
	})
}

// joinEdge is two sources, each in its own input of a join, with the conditions that read both and nothing else.
type joinEdge struct {
	sides   [2]source
	between []*algebra.Expr
	// conditions are all the join's.
	conditions []*algebra.Expr
}

// joinEdges leaves out full joins: through an index, a row could be both matched and padded.
func (r *rewriter) joinEdges(n *algebra.Node) []joinEdge {
	if isRecursive(n) {
		return nil
	}
	var found []joinEdge
	children := n.Children()
	if n.Reorderable() && joinKind(n) != algebra.Full {
		var conditions []*algebra.Expr
		children, conditions = joinParts(n)
		found = r.edgesBetween(children, conditions)
	}
	for _, child := range children {
		found = append(found, r.joinEdges(child)...)
	}
	return found
}

// joinParts returns the inputs and conditions of a join, and of an inner one together with the inner joins below it.
func joinParts(n *algebra.Node) (inputs []*algebra.Node, conditions []*algebra.Expr) {
	if joinKind(n) == algebra.Inner {
		return joinInputs(n)
	}
	return n.Inputs, conditionsOf(n)
}

func (r *rewriter) edgesBetween(inputs []*algebra.Node, conditions []*algebra.Expr) []joinEdge {
	var sources []source
	var inputOf []int
	sourceOf := map[algebra.ColumnID]int{}
	read := algebra.ColumnsOf(conditions...)
	for i, input := range inputs {
		for _, s := range r.appendSources(nil, input, source{}) {
			if !s.node.Output().Intersects(read) {
				continue
			}
			for _, id := range s.node.Defines() {
				sourceOf[id] = len(sources)
			}
			sources, inputOf = append(sources, s), append(inputOf, i)
		}
	}
	var found []joinEdge
	position := map[[2]int]int{}
	for _, e := range conditions {
		pair, ok := twoSources(e, sourceOf)
		if !ok || inputOf[pair[0]] == inputOf[pair[1]] {
			continue
		}
		if _, met := position[pair]; !met {
			position[pair] = len(found)
			found = append(found, joinEdge{sides: [2]source{sources[pair[0]], sources[pair[1]]}, conditions: conditions})
		}
		m := &found[position[pair]]
		m.between = append(m.between, e)
	}
	return found
}

// twoSources returns, in rising order, the numbers of the sources that e reads, if it reads just two.
func twoSources(e *algebra.Expr, sourceOf map[algebra.ColumnID]int) (pair [2]int, ok bool) {
	var read []int
	for id := range e.Columns().All() {
		number, stored := sourceOf[id]
		if !stored {
			return pair, false
		}
		read = append(read, number)
	}
	slices.Sort(read)
	read = slices.Compact(read)
	if len(read) != len(pair) {
		return pair, false
	}
	return [2]int(read), true
}

// Mirrored returns a comparison with its operands swapped, or nil for any other expression.
func Mirrored(e *algebra.Expr) *algebra.Expr {
	if e.Kind != algebra.Infix || !algebra.IsComparison(e.Name) && e.Name != algebra.NotDistinct && e.Name != algebra.DistinctFrom {
		return nil
	}
	mirrored := *e
	mirrored.Name, mirrored.Args = algebra.Commutator(e.Name), []*algebra.Expr{e.Args[1], e.Args[0]}
	return &mirrored
}

// alike is sameCondition that also sees through mirrored comparisons, and the order of the terms of AND and OR.
func alike(a, b *algebra.Expr) bool {
	within := func(terms, others []*algebra.Expr) bool {
		return all(terms, func(term *algebra.Expr) bool { return hasAlike(others, term) })
	}
	switch {
	case algebra.Equal(a, b):
		return true
	case a.Kind != b.Kind:
		return false
	case a.Kind == algebra.And, a.Kind == algebra.Or:
		// Nested terms are compared exactly, which keeps the work in proportion to the text.
		return !slices.ContainsFunc(a.Args, isConnective) && within(a.Args, b.Args) && within(b.Args, a.Args)
	}
	mirrored := Mirrored(a)
	return mirrored != nil && algebra.Equal(mirrored, b)
}

func isConnective(e *algebra.Expr) bool { return e.Kind == algebra.And || e.Kind == algebra.Or }

func hasAlike(list []*algebra.Expr, e *algebra.Expr) bool {
	return slices.ContainsFunc(list, func(other *algebra.Expr) bool { return alike(e, other) })
}
