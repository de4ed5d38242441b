package workload

import (
	"slices"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
)

// group makes the table hold partial aggregates, by all the keys of its uses. A filter that only
// some uses have must keep or drop whole groups, so either its column or its truth is a key too:
//
//	where status = 'open', where status = 'paid'   -- groups by status, which has few values
//	where placed >= '2025-01-01'                   -- groups by that condition, not by every instant
func (d *definer) group() {
	direct := d.directKeys()
	for _, r := range d.readings {
		guard := exprsOf(r.residual)
		var flagged []condition
		r.residual = slices.DeleteFunc(r.residual, func(c condition) bool {
			if id, ok := r.testedKey(c); ok && direct[r.key(id)] {
				return false
			}
			flagged = append(flagged, c)
			return true
		})
		d.pass(r, bitset.Of(r.split.Keys...).Union(algebra.ColumnsOf(exprsOf(r.residual)...)))
		for _, key := range r.split.ComputedKeys {
			r.sources = append(r.sources, source{key.Column, d.compute(&d.computed, r.use, r.columnName(key.Column), key.Expr)})
		}
		for _, test := range byColumns(flagged) {
			name := r.columnName(test.Columns().First()) + "_passes"
			r.flags = append(r.flags, d.compute(&d.computed, r.use, name, test))
		}
		for _, partial := range r.split.Partial {
			r.sources = append(r.sources, source{partial.Column, d.compute(&d.aggregates, r.use, r.aggregateName(partial.Expr), guarded(partial.Expr, guard))})
		}
	}
}

// directKeys returns the keys of the columns that make fewer groups than the truths of the filters on them would.
func (d *definer) directKeys() map[string]bool {
	direct, tests := map[string]bool{}, map[string][]string{}
	for _, r := range d.readings {
		for _, id := range r.split.Keys {
			direct[r.key(id)] = true
		}
		for _, c := range r.residual {
			id, ok := r.testedKey(c)
			if !ok {
				continue
			}
			key := r.key(id)
			if text := r.spell(c.Expr); !slices.Contains(tests[key], text) {
				tests[key] = append(tests[key], text)
			}
			const mostTests = 30
			values := r.query().estimator.Rows(algebra.New(&algebra.Aggregate{Keys: []algebra.ColumnID{id}}, r.region.leaves[r.region.leafOf[id]].tree))
			direct[key] = direct[key] || values <= float64(int(1)<<min(len(tests[key]), mostTests))
		}
	}
	return direct
}

// testedKey returns the one column that a filter reads, if the filter could be tested after grouping by it.
func (u *use) testedKey(c condition) (algebra.ColumnID, bool) {
	columns := c.Columns()
	return columns.First(), columns.Len() == 1 && rewrite.TestsGroups(u.query().whole, columns, c.Expr)
}

// byColumns joins the conditions that read the same columns, such as the two ends of a range.
func byColumns(conditions []condition) (tests []*algebra.Expr) {
	for _, c := range conditions {
		same := func(e *algebra.Expr) bool {
			return e.Columns().SubsetOf(c.Columns()) && c.Columns().SubsetOf(e.Columns())
		}
		if i := slices.IndexFunc(tests, same); i >= 0 {
			tests[i] = algebra.AllOf(tests[i], c.Expr)
		} else {
			tests = append(tests, c.Expr)
		}
	}
	return tests
}

// guarded keeps an aggregate from evaluating what might overflow on rows that fail the guard.
func guarded(call *algebra.Expr, guard []*algebra.Expr) *algebra.Expr {
	return call.MapArgs(func(arg *algebra.Expr) *algebra.Expr {
		if cannotFail(call) || arg.Untyped() {
			return arg
		}
		return algebra.When(guard, arg)
	})
}

// compute makes the table hold a use's expression, and adds it to the items unless another use has.
func (d *definer) compute(items *[]algebra.Item, u *use, name string, e *algebra.Expr) algebra.ColumnID {
	if e.Kind == algebra.ColumnRef {
		return d.output(d.column(u, e.Column))
	}
	text := u.spell(e)
	if _, known := d.columns[text]; !known {
		d.columns[text] = d.definition.AddColumn(algebra.Column{Name: name, Type: e.Type})
		*items = append(*items, algebra.Item{Column: d.columns[text], Expr: d.translate(u, e)})
	}
	return d.output(d.columns[text])
}
