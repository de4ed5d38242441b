package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// partition splits a list into the elements that pass the test and the others.
func partition[T any](list []T, test func(T) bool) (passed, others []T) {
	for _, element := range list {
		if test(element) {
			passed = append(passed, element)
		} else {
			others = append(others, element)
		}
	}
	return passed, others
}

// passing returns the elements that pass the test, or nil.
func passing[T any](list []T, test func(T) bool) (passed []T) {
	for _, element := range list {
		if test(element) {
			passed = append(passed, element)
		}
	}
	return passed
}

func each[T, R any](list []T, f func(T) R) []R {
	mapped := make([]R, len(list))
	for i, element := range list {
		mapped[i] = f(element)
	}
	return mapped
}

func all[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(element T) bool { return !test(element) })
}

// among returns a test of whether an expression or a node is itself in the list.
func among[T any](list []*T) func(*T) bool {
	members := make(map[*T]bool, len(list))
	for _, member := range list {
		members[member] = true
	}
	return func(element *T) bool { return members[element] }
}

func isVolatile(e *algebra.Expr) bool { return e.Has(algebra.Volatile) }

func isVolatileItem(item algebra.Item) bool { return isVolatile(item.Expr) }

// reading returns a test of whether an expression reads any of the columns.
func reading(columns algebra.ColumnSet) func(*algebra.Expr) bool {
	return func(e *algebra.Expr) bool { return e.Columns().Intersects(columns) }
}

func isComparison(e *algebra.Expr) bool {
	return e.Kind == algebra.Infix && algebra.IsComparison(e.Name)
}

func isEquality(e *algebra.Expr) bool { return e.Kind == algebra.Infix && e.Name == "=" }

func isColumn(e *algebra.Expr) bool { return e.Kind == algebra.ColumnRef }

// disjuncts splits e at its ORs.
func disjuncts(e *algebra.Expr) []*algebra.Expr {
	if e.Kind != algebra.Or {
		return []*algebra.Expr{e}
	}
	var terms []*algebra.Expr
	for _, arg := range e.Args {
		terms = append(terms, disjuncts(arg)...)
	}
	return terms
}

// mapOrs applies f to the terms of each outermost OR in a filter's or join's conditions.
// It returns nil to leave the OR as it is.
func mapOrs(n *algebra.Node, f func(terms []*algebra.Expr) *algebra.Expr) *algebra.Node {
	var visit func(*algebra.Expr) *algebra.Expr
	visit = func(e *algebra.Expr) *algebra.Expr {
		if e.Kind == algebra.Or {
			if replaced := f(disjuncts(e)); replaced != nil {
				e = replaced
			}
		}
		return e.MapArgs(visit)
	}
	if len(conditionsOf(n)) == 0 {
		return n
	}
	changed := n.MapExprs(visit)
	if changed == n {
		return n
	}
	return withConditions(changed, algebra.AllOf(conditionsOf(changed)...).Conjuncts())
}

// largestInlined keeps an expression from doubling in size at each of many levels.
const largestInlined = 200

// inlinable reports whether e means the same wherever its column is read. A row
// constructor and COLLATE change how the expression around them compares.
func inlinable(e *algebra.Expr) bool {
	return !e.Untyped() && !e.IsRow() && e.Size() <= largestInlined && !e.Contains(func(part *algebra.Expr) bool {
		return part.Kind == algebra.Nested || part.Traits&algebra.Volatile != 0 || part.Kind == algebra.Collate
	})
}

// inlining returns the parts that e gains with values in place of their columns, and whether it reads any.
// It fails if one of those is not inlinable, or the gain too large.
func inlining(e *algebra.Expr, values map[algebra.ColumnID]*algebra.Expr) (growth int, reads, ok bool) {
	for id := range e.Reads() {
		if value := values[id]; value != nil {
			growth, reads = growth+value.Size()-1, true
			if growth > largestInlined || !inlinable(value) {
				return 0, true, false
			}
		}
	}
	return growth, reads, true
}

// implied marks a condition as following from others.
func implied(e *algebra.Expr) *algebra.Expr {
	marked := *e
	marked.Traits |= algebra.Implied
	return &marked
}

// substituteAll replaces columns in each of exprs.
func substituteAll(exprs []*algebra.Expr, values map[algebra.ColumnID]*algebra.Expr) []*algebra.Expr {
	return each(exprs, func(e *algebra.Expr) *algebra.Expr { return e.Substitute(values) })
}
