package planner

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/search"
	"github.com/planfront/planfront/core/internal/opt/search/joins"
)

// keysFor returns the equalities by which the join of two sets can reduce one, and the other's columns in them.
func (b *block) keysFor(reduced, by joins.Set) (equalities []*algebra.Expr, keys algebra.ColumnSet) {
	between := b.graph.Conditions(reduced, by)
	for _, id := range between {
		e := b.conditions[id]
		// What may fail may count on the join's other conditions.
		if e.Kind != algebra.Infix || e.Name != "=" || len(between) > 1 && e.Has(algebra.MayFail) {
			continue
		}
		for i, key := range e.Args {
			other := b.tablesOf(e.Args[1-i])
			if key.Kind == algebra.ColumnRef && by.Has(b.leafOf[key.Column]) && !other.Empty() && other.SubsetOf(reduced) {
				equalities = append(equalities, e)
				keys.Add(key.Column)
			}
		}
	}
	return equalities, keys
}

// sendsDistinct reports whether equal keys can be sent once: PostgreSQL can group them, and they find the same rows.
func sendsDistinct(equalities []*algebra.Expr, keys algebra.ColumnSet) bool {
	return !slices.ContainsFunc(equalities, func(e *algebra.Expr) bool {
		key, other := e.Args[0], e.Args[1]
		if key.Kind != algebra.ColumnRef || !keys.Has(key.Column) {
			key, other = other, key
		}
		return !algebra.Groupable(key.Type) || key.Type.Collation != "" && key.Type.Collation != other.Type.Collation
	})
}

func (v *variant) semijoin(b *block, reduced, by joins.Set) (search.Semijoin, bool) {
	equalities, keys := b.keysFor(reduced, by)
	if equalities == nil {
		return search.Semijoin{}, false
	}
	distinct, matches := b.estimates.Semijoin(reduced, by, equalities)
	if !sendsDistinct(equalities, keys) {
		distinct = b.estimates.Rows(by)
	}
	return search.Semijoin{
		Keys: cost.Flow{Rows: min(distinct, cost.MaxRows), Width: v.estimator.Width(keys), Runs: 1}, Matches: min(matches, cost.MaxRows),
		KeysConfined: v.confinement.of(keys),
	}, true
}

// reduction is a join's fetch, spelled out.
type reduction struct {
	// kept indexes the input that gives the keys, and tables are the block's tables in it.
	kept       int
	tables     joins.Set
	equalities []*algebra.Expr
	keys       []algebra.ColumnID
	distinct   bool
}

// sender returns the operator that picks the keys to send, under the given columns.
func (r reduction) sender(keys []algebra.ColumnID) algebra.Operator {
	if r.distinct {
		return &algebra.Aggregate{Keys: keys}
	}
	return &algebra.Filter{}
}

func (b *block) reduction(n *search.Path) reduction {
	r := reduction{kept: 1 - n.Fetch.Input, tables: n.LeftTables}
	if r.kept == 1 {
		r.tables = n.Tables.Without(n.LeftTables)
	}
	equalities, keys := b.keysFor(n.Tables.Without(r.tables), r.tables)
	r.equalities, r.keys, r.distinct = equalities, slices.Collect(keys.All()), sendsDistinct(equalities, keys)
	return r
}

// carried returns the columns that the join of some tables hands on.
func (b *block) carried(tables joins.Set) algebra.ColumnSet {
	var columns algebra.ColumnSet
	for leaf := range tables.All() {
		columns.AddAll(b.cargo[leaf].columns)
		for _, k := range b.cargo[leaf].keys {
			if k.needed(tables) {
				columns.Add(k.column)
			}
		}
	}
	return columns
}
