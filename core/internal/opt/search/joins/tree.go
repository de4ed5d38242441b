// Package joins finds the orders in which a tree of joins may run. It knows
// nothing of SQL or of cost.
//
// New turns the written Tree into a Graph. Each condition of an inner join
// becomes an edge of its own, and so does each whole join of another kind. An
// edge has the tables that must be present before it applies. These are more
// than it reads when moving it would change the answer:
//
//	a left join (b join c on b.y = c.y) on a.x = b.x
//
// The left join reads a and b, but needs c too, since (a left join b) join c
// would lose the rows of a that have no match. This is the conflict detector
// CD-C of Moerkotte, Fender and Eich.
//
// An edge is due at the one join where its tables first come together, so every
// order applies it exactly once. A join is legal when all that is due may apply.
//
// The Graph yields Orders: all of them by DPhyp (Moerkotte and Neumann), or a
// Pool of those near a few good ones, which come from greedy operator ordering
// (Fegaras) and from IKKBZ.
package joins

import "github.com/planfront/planfront/core/internal/base/bitset"

// Set holds tables, which are numbered from zero.
type Set = bitset.Set[int]

// Kind says which rows a join yields.
type Kind uint8

// The kinds. All but Inner and Full preserve their left side.
const (
	Inner Kind = iota
	Left
	Full
	Semi
	Anti
)

// Tree is a join as written, or a table when Left is nil.
type Tree struct {
	Table       int
	Kind        Kind
	Left, Right *Tree
	Conditions  []*Condition
}

// Condition is one conjunct of a join.
type Condition struct {
	// ID numbers a tree's conditions from zero.
	ID int
	// Tables are those that the condition reads. There may be any number, none included.
	Tables Set
	// Equates holds the tables on each side of an equality, and is empty otherwise.
	Equates [2]Set
	// RejectsNulls reports whether the condition cannot hold when the tables are all NULL.
	RejectsNulls func(tables Set) bool
}

// hashes reports whether the condition is an equality between a and b.
func (c *Condition) hashes(a, b Set) bool {
	x, y := c.Equates[0], c.Equates[1]
	return !x.Empty() && !y.Empty() && (x.SubsetOf(a) && y.SubsetOf(b) || x.SubsetOf(b) && y.SubsetOf(a))
}
