package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// withoutRedundant drops the equalities that follow from the others and those that an index answers.
// They would keep the joined columns travelling, and count twice in estimates.
func withoutRedundant(conditions, answered []*algebra.Expr) []*algebra.Expr {
	indexed, _ := partition(answered, equatesColumns)
	equalities, _ := partition(conditions, equatesColumns)
	derived, written := partition(equalities, func(e *algebra.Expr) bool { return e.Has(algebra.Implied) })
	equal, follows := equalColumns{}, map[*algebra.Expr]bool{}
	for _, e := range slices.Concat(indexed, written, derived) {
		follows[e] = !equal.union(e.Args[0].Column, e.Args[1].Column)
	}
	_, kept := partition(conditions, func(e *algebra.Expr) bool {
		return follows[e] && slices.ContainsFunc(indexed, func(other *algebra.Expr) bool {
			return equal.root(other.Args[0].Column) == equal.root(e.Args[0].Column)
		})
	})
	return kept
}

// equalColumns is a union-find forest, in which a root has no entry.
type equalColumns map[algebra.ColumnID]algebra.ColumnID

func (c equalColumns) root(id algebra.ColumnID) algebra.ColumnID {
	if parent, led := c[id]; led {
		c[id] = c.root(parent)
		return c[id]
	}
	return id
}

// union reports whether the columns were not yet known to be equal.
func (c equalColumns) union(a, b algebra.ColumnID) bool {
	a, b = c.root(a), c.root(b)
	if a != b {
		c[b] = a
	}
	return a != b
}
