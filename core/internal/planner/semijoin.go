package planner

import (
	"slices"

	"github.com/planfront/planfront/core/internal/algebra"
	"github.com/planfront/planfront/core/internal/cost"
	"github.com/planfront/planfront/core/internal/plan"
	"github.com/planfront/planfront/core/internal/search"
	"github.com/planfront/planfront/core/internal/search/joins"
)

// keysFor returns the equalities by which the join of two sets can reduce one, and the other's columns in them.
func (b *block) keysFor(reduced, by joins.Set) (equalities []*algebra.Expr, keys algebra.ColumnSet) {
	for _, id := range b.graph.Conditions(reduced, by) {
		e := b.conditions[id]
		if e.Kind != algebra.Infix || e.Name != "=" {
			continue
		}
		for i, key := range e.Args {
			other := b.tablesOf(e.Args[1-i])
			if key.Kind == algebra.ColumnRef && by.Has(b.leafOf[key.Column]) && !other.Empty() && other.SubsetOf(reduced) && groupable(key) {
				equalities = append(equalities, e)
				keys.Add(key.Column)
			}
		}
	}
	return equalities, keys
}

// groupable rules out the built-in types that have "=" but no DISTINCT.
func groupable(e *algebra.Expr) bool {
	return !slices.Contains([]string{"box", "circle", "line", "lseg", "path"}, e.Type.Name)
}

func (v *variant) semijoin(b *block, reduced, by joins.Set) (search.Semijoin, bool) {
	equalities, keys := b.keysFor(reduced, by)
	if equalities == nil {
		return search.Semijoin{}, false
	}
	distinct, matches := b.estimates.Semijoin(reduced, by, equalities)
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
}

func (b *block) reduction(n *plan.Node) reduction {
	r := reduction{kept: 1 - n.Fetch.Input, tables: n.LeftTables}
	if r.kept == 1 {
		r.tables = n.Tables.Without(n.LeftTables)
	}
	equalities, keys := b.keysFor(n.Tables.Without(r.tables), r.tables)
	r.equalities, r.keys = equalities, slices.Collect(keys.All())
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
