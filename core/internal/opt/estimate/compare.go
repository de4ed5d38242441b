package estimate

import "github.com/planfront/planfront/core/internal/opt/algebra"

// compare estimates one of = <> < <= > >=.
func (s *scope) compare(a *algebra.Expr, operator string, b *algebra.Expr) truth {
	switch {
	case isNull(a) || isNull(b):
		s.basis |= constantCondition
		return truth{null: 1}
	case a.IsRow() && b.IsRow() && len(a.Args) == len(b.Args) && len(a.Args) > 0:
		return s.compareRows(a.Args, operator, b.Args)
	case s.fixed(a) && s.fixed(b):
		return s.assume(defaultTruth)
	case s.fixed(a):
		return s.compareFixed(b, algebra.Commutator(operator), a)
	case s.fixed(b):
		return s.compareFixed(a, operator, b)
	}
	return s.compareColumns(a, operator, b)
}

func (s *scope) compareRows(a []*algebra.Expr, operator string, b []*algebra.Expr) truth {
	if algebra.IsOrdering(operator) {
		// The first field decides nearly every row.
		return s.compare(a[0], operator, b[0])
	}
	fields := make([]*algebra.Expr, len(a))
	for i := range a {
		fields[i] = algebra.Compare(a[i], "=", b[i])
	}
	if operator == "=" {
		return s.all(fields)
	}
	return s.aside(func() truth { return s.all(fields) }).not()
}

func (s *scope) compareFixed(e *algebra.Expr, operator string, fixed *algebra.Expr) truth {
	if operator == "=" || operator == "<>" {
		return s.inFixed(e, []*algebra.Expr{fixed}, operator == "<>")
	}
	c := s.describe(e)
	if v, ok := constant(fixed, c.scale); ok {
		return s.choose(e, c, c.beyond(operator, v))
	}
	return s.choose(e, c, c.part(defaultRange, defaultSelectivity))
}

func (s *scope) compareColumns(a *algebra.Expr, operator string, b *algebra.Expr) truth {
	x, y := s.describe(a), s.describe(b)
	filled := (1 - x.nulls) * (1 - y.nulls)
	var chance float64
	switch {
	case x.same >= 0 && x.same == y.same:
		if algebra.Holds(operator, 0) {
			return truth{1 - x.nulls, x.nulls}
		}
		return truth{null: x.nulls}
	case operator == "=":
		chance = 1 / s.equate(x, y)
		both := fewest([]*column{x, y}).notNull().column
		s.narrow(a, both)
		s.narrow(b, both)
	case operator == "<>":
		chance = 1 - 1/s.equate(x, y)
	default:
		if algebra.Holds(operator, 1) {
			x, y = y, x
		}
		var from basis
		chance, from = x.below(y)
		s.basis |= from
	}
	if filled < 1 {
		s.basis |= nullFractions
	}
	return truth{filled * chance, 1 - filled}
}
