package estimate

import (
	"maps"
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

func isGiven(e *algebra.Expr) bool { return e.Traits&algebra.Given != 0 }

// given narrows the columns that a fragment's predicate reads. The fragment's
// rows are known, so where statistics cannot tell which values it has, it has its share of them.
func (s *scope) given(predicate *algebra.Expr) {
	if s.estimator.wholeTables {
		return
	}
	trial := s.estimator.scope(s.input)
	trial.narrowed = maps.Clone(s.narrowed)
	trial.test(predicate)
	for id := range predicate.Columns().Intersection(s.input.output).All() {
		before, c := s.column(id), *trial.column(id)
		if trial.column(id) == before || trial.basis&defaultSelectivity != 0 {
			part := share(s.input.rows, before.population)
			c.distinct, c.narrowing = max(1, before.distinct*part, float64(len(c.common))), before.narrowing*part
		}
		c.distinct, c.population, c.kept = min(c.distinct, max(1, s.input.rows)), s.input.rows, s.input.rows
		s.narrow(s.estimator.query.Read(id), c)
	}
	s.basis |= fragmentSize
}

// fragmentAliases returns the aliases of the tree's fragment scans, in order.
func fragmentAliases(tree *algebra.Node) (aliases []string) {
	for n := range tree.Walk() {
		if scan, ok := n.Op.(*algebra.Scan); ok && scan.Fragment != nil {
			aliases = append(aliases, scan.Alias)
		}
	}
	slices.Sort(aliases)
	return slices.Compact(aliases)
}

// gathersFragments reports whether n puts together the same work done on each fragment.
func gathersFragments(n *algebra.Node) bool {
	if op, ok := n.Op.(*algebra.SetOp); !ok || op.Kind != algebra.Union || !op.All {
		return false
	}
	first := fragmentAliases(n.Inputs[0])
	return len(first) > 0 && !slices.ContainsFunc(n.Inputs[1:], func(input *algebra.Node) bool { return !slices.Equal(fragmentAliases(input), first) })
}

// gathered describes fragments put together as the tables that they came from, with all their keys and statistics.
func (e *Estimator) gathered(n *algebra.Node, op *algebra.SetOp) *relation {
	if e.wholeTables {
		return renamed(e.relation(n.Inputs[0]), op.Columns, op.Sources[0])
	}
	if e.unfragmented == nil {
		e.unfragmented = newEstimator(e.query, &knownRows{})
		e.unfragmented.wholeTables, e.unfragmented.workTables = true, e.workTables
	}
	rows := 0.0
	for _, input := range n.Inputs {
		rows += e.relation(input).rows
	}
	return e.unfragmented.relation(n).resized(rows, inputRows)
}
