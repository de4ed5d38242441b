package opt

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

func (t *translator) semijoin(b *block, reduced, by joins.Set) (search.Semijoin, bool) {
	equalities, keys := b.keysFor(reduced, by)
	if equalities == nil {
		return search.Semijoin{}, false
	}
	distinct, matches := b.estimates.Semijoin(reduced, by, equalities)
	if !sendsDistinct(equalities, keys) {
		distinct = b.estimates.Rows(by)
	}
	return search.Semijoin{
		Keys: cost.Flow{Rows: min(distinct, cost.MaxRows), Width: t.estimator.Width(keys), Runs: 1}, Matches: min(matches, cost.MaxRows),
		KeysConfined: search.Intersect(t.reach(keys), t.able.evaluate(equalities...)),
	}, true
}
