package estimate

import (
	"math"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// describe returns the values that e takes in the scope's rows.
func (s *scope) describe(e *algebra.Expr) *column {
	e = s.uncast(e)
	if e.Kind == algebra.ColumnRef {
		if c := s.column(e.Column); c != nil {
			return c
		}
	}
	c := s.compute(e)
	c.same, c.keys = -1, nil
	return &c
}

// uncast strips the casts that leave a column's values and their order as they are.
func (s *scope) uncast(e *algebra.Expr) *algebra.Expr {
	for e.Kind == algebra.Cast && e.Args[0].Kind != algebra.Constant {
		from := e.Args[0].Type
		if from.Known() && (scaleOf(from) != scaleOf(e.Type) || e.Type.Name == "date" && from.Name != "date") {
			break
		}
		e = e.Args[0]
	}
	return e
}

func (s *scope) compute(e *algebra.Expr) column {
	rows := s.input.rows
	if v, ok := fold(e); ok {
		return listedColumn([]frequent{{v, 1}}, rows)
	}
	switch {
	case isNull(e):
		return listedColumn(nil, rows)
	case s.fixed(e):
		c := unknownColumn(1, rows)
		c.counted = distinctCounts
		return c
	case isCondition(e):
		return truthColumn(s.truthOf(e), rows)
	case e.Kind == algebra.Nested || len(e.Args) == 0:
		return unknownColumn(rows, rows)
	case e.IsCase():
		return s.choice(e)
	}
	args := make([]*column, len(e.Args))
	for i, arg := range e.Args {
		args[i] = s.describe(arg)
	}
	if c, ok := function(e, args); ok {
		return c
	}
	return s.combination(e, args)
}

// truthOf estimates a condition that is used as a value. A comparison may describe
// its operands several times, which would take exponential time where they nest.
func (s *scope) truthOf(e *algebra.Expr) truth {
	t, ok := s.truths[e]
	if !ok {
		t = s.try(e)
		if s.truths == nil {
			s.truths = map[*algebra.Expr]truth{}
		}
		s.truths[e] = t
	}
	return t
}

// isCondition reports whether test knows e's form, so that it will not ask describe about e itself.
func isCondition(e *algebra.Expr) bool {
	switch e.Kind {
	case algebra.And, algebra.Or, algebra.Not, algebra.In, algebra.Postfix:
		return true
	case algebra.Infix:
		return algebra.IsComparison(e.Name) || e.Type == algebra.Bool
	case algebra.Nested:
		return e.Subquery.Kind != algebra.ScalarSubquery && e.Subquery.Kind != algebra.ArraySubquery
	default:
		return false
	}
}

func truthColumn(t truth, rows float64) column {
	return listedColumn([]frequent{{truthValue(true), t.yes}, {truthValue(false), t.no()}}, rows)
}

// choice describes a CASE, which has as many values as its results together.
func (s *scope) choice(e *algebra.Expr) column {
	distinct, from := 0.0, basis(0)
	for _, arg := range e.Results() {
		result := s.describe(arg)
		distinct, from = distinct+result.present(), from|result.counted
	}
	c := unknownColumn(distinct, s.input.rows)
	c.counted = from&guessedDistinct | distinctCounts
	return c
}

// combination describes an unknown function of its arguments as one that keeps them apart.
func (s *scope) combination(e *algebra.Expr, args []*column) column {
	varying := slices.DeleteFunc(slices.Clone(args), func(c *column) bool { return c.distinct == 1 })
	var c column
	if len(varying) == 1 {
		c = varying[0].opaque()
	} else {
		c = unknownColumn(groups(varying, s.input.rows), s.input.rows)
	}
	c.nulls, c.nullsKnown = 0, e.Traits&algebra.Strict != 0
	if c.nullsKnown {
		for _, arg := range args {
			c.nulls, c.nullsKnown = either(c.nulls, arg.nulls), c.nullsKnown && arg.nullsKnown
		}
	}
	return c
}

// function describes the functions and operators whose effect on a distribution is known.
func function(e *algebra.Expr, args []*column) (column, bool) {
	switch {
	case e.Kind == algebra.Infix:
		return arithmetic(args[0], e.Name, args[1])
	case e.Kind == algebra.Cast && e.Type.Name == "date":
		return truncated(args[0], "day")
	}
	switch last := args[len(args)-1]; e.Name {
	case "coalesce":
		return coalesced(args), true
	case "date_trunc":
		unit, _ := args[0].only()
		return truncated(last, strings.ToLower(unit.text))
	case "extract", "date_part":
		field, _ := args[0].only()
		return extracted(last, strings.ToLower(field.text))
	case "left":
		return prefixes(args[0], last)
	case "substring", "substr":
		if start, ok := args[min(1, len(args)-1)].only(); ok && start.number == 1 && len(args) == 3 {
			return prefixes(args[0], last)
		}
	}
	return column{}, false
}

// only returns the value of a constant column.
func (c *column) only() (value, bool) {
	if len(c.common) != 1 || c.common[0].fraction < 1 {
		return value{}, false
	}
	return c.common[0].value, true
}

// arithmetic describes a column that a constant shifts, stretches or wraps around.
func arithmetic(a *column, operator string, b *column) (column, bool) {
	if _, ok := a.only(); ok && (operator == "+" || operator == "*") {
		a, b = b, a
	}
	operand, ok := b.only()
	switch {
	case !ok || operand.scale == textual:
		return column{}, false
	case operator == "%":
		return a.opaque().atMost(math.Abs(operand.number)), true
	case operator == "+", operator == "-", (operator == "*" || operator == "/") && operand.number > 0:
		return a.mapped(func(v value) (value, bool) { return calculate(v, operator, operand) })
	}
	return column{}, false
}

// mapped applies a function that keeps the values' order.
func (c column) mapped(f func(value) (value, bool)) (column, bool) {
	ok := true
	apply := func(v value) value {
		result, valid := f(v)
		c.scale, ok = result.scale, ok && valid
		return result
	}
	c.common, c.bounds = slices.Clone(c.common), slices.Clone(c.bounds)
	for i := range c.common {
		c.common[i].value = apply(c.common[i].value)
	}
	for i := range c.bounds {
		c.bounds[i] = apply(c.bounds[i])
	}
	for _, limit := range []**value{&c.low, &c.high} {
		if *limit != nil {
			*limit = new(apply(**limit))
		}
	}
	c.common = merged(c.common)
	return c, ok
}

func (c column) atMost(distinct float64) column {
	if distinct < c.distinct {
		c.distinct, c.counted = max(1, distinct, float64(len(c.common))), distinctCounts
	}
	return c
}

// coalesced gives the first argument's NULLs the value of the last.
func coalesced(args []*column) column {
	c, last := *args[0], args[len(args)-1]
	filled := c.nulls
	for _, arg := range args[1:] {
		c.nulls *= arg.nulls
	}
	c.nullsKnown = c.nullsKnown || last.nullsKnown && last.nulls == 0
	if v, ok := last.only(); ok && len(args) == 2 && filled > 0 {
		if v, ok := v.on(c.scale); ok {
			c.common = merged(append(slices.Clone(c.common), frequent{v, filled}))
			c.distinct, c.low, c.high = c.distinct+1, nil, nil
		}
	}
	return c
}

// prefixes describes the first characters of a text, going by the variety among its statistics.
func prefixes(c, length *column) (column, bool) {
	n, ok := length.only()
	if !ok || n.scale != numeric || n.number < 0 || c.scale != textual {
		return column{}, false
	}
	cut, _ := c.mapped(func(v value) (value, bool) {
		v.text = v.text[:int(min(n.number, float64(len(v.text))))]
		return v, true
	})
	if cut.rest() == 0 {
		return cut.atMost(float64(len(cut.common))), true
	}
	// When most bounds repeat a prefix, they have probably met them all.
	if seen := len(slices.Compact(slices.Clone(cut.bounds))); 2*seen <= len(cut.bounds) {
		return cut.atMost(float64(seen + len(cut.common))), true
	}
	return cut, true
}
