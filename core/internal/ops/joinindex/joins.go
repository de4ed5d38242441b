package joinindex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
	"github.com/planfront/planfront/core/internal/sql/unparse"
)

// join is a join of two tables, written the same whatever aliases, sides and order of conditions its query chose.
type join struct {
	tables  [2]*catalog.Table
	aliases [2]string
	// conditions are SQL, in rising order, and on is all of them.
	conditions []string
	on         string
	// equates is set when one is an equality.
	equates bool
	// read holds the columns of each table that they read, and sought those in which a B-tree could find a row's matches.
	read, sought [2][]*catalog.Column
}

// implies reports whether an index for the other join would serve this one.
func (j *join) implies(other *join) bool {
	return j.tables == other.tables && !slices.ContainsFunc(other.conditions, func(c string) bool { return !slices.Contains(j.conditions, c) })
}

func (j *join) is(other *join) bool { return j.tables == other.tables && j.on == other.on }

// largestCondition is the most parts of a condition that is worth storing the matches of.
const largestCondition = 200

// spellings returns a query's join under those of its conditions that pass a test: once, or
// for a table with itself from both sides, with the preferred one first. There are none if none passes.
func spellings(q *algebra.Query, found rewrite.TableJoin, test func(*algebra.Expr) bool) []*join {
	found.Conditions = slices.DeleteFunc(slices.Clone(found.Conditions), func(e *algebra.Expr) bool {
		return !test(e) || e.Size() > largestCondition || !immutable(q, e)
	})
	if len(found.Conditions) == 0 {
		return nil
	}
	swapped := found
	slices.Reverse(swapped.Tables[:])
	slices.Reverse(swapped.Columns[:])
	both := []*join{spell(q, found), spell(q, swapped)}
	slices.SortFunc(both, func(a, b *join) int {
		return cmp.Or(cmp.Compare(a.tables[0].FullName().String(), b.tables[0].FullName().String()), cmp.Compare(a.on, b.on))
	})
	if found.Tables[0] != found.Tables[1] {
		return both[:1]
	}
	return both
}

func spell(q *algebra.Query, found rewrite.TableJoin) *join {
	j := &join{tables: found.Tables, aliases: aliasesOf(found.Tables)}
	// The columns of own stand for the query's, under the join's aliases.
	own, renamed := &algebra.Query{}, map[algebra.ColumnID]*algebra.Expr{}
	var left algebra.ColumnSet
	for side, columns := range found.Columns {
		for id := range algebra.ColumnsOf(found.Conditions...).Intersection(columns).All() {
			stored := q.Columns[id].Stored
			renamed[id] = own.Read(own.AddColumn(algebra.Column{Relation: j.aliases[side], Name: stored.Name, Type: stored.Type, Stored: stored}))
			j.read[side] = append(j.read[side], stored)
			if side == 0 {
				left.Add(renamed[id].Column)
			}
		}
	}
	byText := func(a, b *algebra.Expr) int { return cmp.Compare(unparse.Expr(own, a), unparse.Expr(own, b)) }
	var conditions []*algebra.Expr
	for _, e := range found.Conditions {
		conditions = append(conditions, leftFirst(e.Substitute(renamed), left, byText))
	}
	slices.SortFunc(conditions, byText)
	conditions = slices.CompactFunc(conditions, algebra.Equal)
	for _, e := range conditions {
		j.conditions = append(j.conditions, unparse.Expr(own, e))
	}
	for id := range sought(conditions).All() {
		side := slices.Index(j.aliases[:], own.Columns[id].Relation)
		j.sought[side] = append(j.sought[side], own.Columns[id].Stored)
	}
	j.on, j.equates = unparse.Expr(own, algebra.AllOf(conditions...)), slices.ContainsFunc(conditions, isEquality)
	return j
}

// sought returns the columns that the conditions equate with something, or bound twice.
func sought(conditions []*algebra.Expr) (columns algebra.ColumnSet) {
	var bounded algebra.ColumnSet
	for _, e := range conditions {
		for _, operand := range e.Args {
			switch {
			case e.Kind != algebra.Infix || !among(e.Name, "= < <= > >=") || operand.Kind != algebra.ColumnRef:
			case isEquality(e) || bounded.Has(operand.Column):
				columns.Add(operand.Column)
			default:
				bounded.Add(operand.Column)
			}
		}
	}
	return columns
}

// leftFirst makes a comparison start with the left table, and does so to the terms of a flat OR, which it sorts.
func leftFirst(e *algebra.Expr, left algebra.ColumnSet, order func(a, b *algebra.Expr) int) *algebra.Expr {
	connective := func(term *algebra.Expr) bool { return term.Kind == algebra.And || term.Kind == algebra.Or }
	if e.Kind == algebra.Or && !slices.ContainsFunc(e.Args, connective) {
		terms := e.MapArgs(func(term *algebra.Expr) *algebra.Expr { return leftFirst(term, left, order) }).Args
		return algebra.AnyOf(slices.SortedFunc(slices.Values(terms), order)...)
	}
	if mirrored := rewrite.Mirrored(e); mirrored != nil && !e.Args[0].Columns().Intersects(left) && e.Args[1].Columns().Intersects(left) {
		return mirrored
	}
	return e
}

func isEquality(e *algebra.Expr) bool { return e.Kind == algebra.Infix && e.Name == "=" }

// aliasesOf returns the tables' initials if those tell them apart.
func aliasesOf(tables [2]*catalog.Table) (aliases [2]string) {
	for side, table := range tables {
		aliases[side] = strings.ToLower(table.Name.Object[:1])
		if aliases[side] < "a" || aliases[side] > "z" || aliases[0] == aliases[1] {
			return [2]string{"a", "b"}
		}
	}
	return aliases
}
