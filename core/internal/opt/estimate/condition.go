package estimate

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// test estimates a condition, and narrows the scope to the rows that meet it.
func (s *scope) test(e *algebra.Expr) truth {
	if v, ok := fold(e); ok && v.scale == logical {
		s.basis |= constantCondition
		return truth{yes: v.number}
	}
	switch e.Kind {
	case algebra.Null:
		s.basis |= constantCondition
		return truth{null: 1}
	case algebra.And:
		return s.all(e.Args)
	case algebra.Or:
		return s.any(e.Args)
	case algebra.Not:
		return s.not(e.Args[0])
	case algebra.Infix:
		return s.infix(e)
	case algebra.Postfix:
		return s.postfix(e.Args[0], e.Name)
	case algebra.In:
		return s.in(e.Args[0], e.Args[1:], false)
	case algebra.ColumnRef:
		return s.compare(e, "=", algebra.Boolean(true))
	case algebra.Nested:
		return s.subquery(e)
	case algebra.AnyElement, algebra.AllElements:
		return s.quantified(e)
	default:
		return s.call(e)
	}
}

func (s *scope) all(terms []*algebra.Expr) truth {
	yes, notFalse := 1.0, 1.0
	for _, term := range terms {
		t := s.test(term)
		yes, notFalse = yes*t.yes, notFalse*(t.yes+t.null)
	}
	return truth{yes, clamp(notFalse - yes)}
}

// any takes terms as independent, except neighbours that rule each other out, as x < 1 and x > 9 do.
// It narrows nothing.
func (s *scope) any(terms []*algebra.Expr) truth {
	var total truth
	for i, term := range terms {
		t := s.try(term)
		if i > 0 && s.exclusive(terms[i-1], term) {
			total = truth{clamp(total.yes + t.yes), min(total.null, t.null)}
		} else {
			yes := either(total.yes, t.yes)
			total = truth{yes, clamp(1 - yes - total.no()*t.no())}
		}
	}
	return total
}

func (s *scope) exclusive(a, b *algebra.Expr) bool {
	// Testing a term twice would take exponential time on nested ORs.
	compound := func(e *algebra.Expr) bool { return e.Kind == algebra.Or || e.Kind == algebra.Nested }
	if a.Contains(compound) || b.Contains(compound) || !a.Columns().Intersects(b.Columns()) {
		return false
	}
	return s.aside(func() truth { return s.all([]*algebra.Expr{a, b}) }).yes == 0
}

func (s *scope) not(e *algebra.Expr) truth {
	switch e.Kind {
	case algebra.In:
		return s.in(e.Args[0], e.Args[1:], true)
	case algebra.ColumnRef:
		return s.compare(e, "=", algebra.Boolean(false))
	default:
		return s.try(e).not()
	}
}

func (s *scope) infix(e *algebra.Expr) truth {
	a, b := e.Args[0], e.Args[1]
	switch e.Name {
	case algebra.Like, algebra.NotLike, algebra.ILike, algebra.NotILike:
		return s.like(a, e.Name, b)
	case algebra.NotDistinct:
		return s.notDistinct(a, b)
	case algebra.DistinctFrom:
		return s.aside(func() truth { return s.notDistinct(a, b) }).not()
	}
	if algebra.IsComparison(e.Name) {
		return s.compare(a, e.Name, b)
	}
	// By convention the negator of an operator such as ~ starts with "!".
	return s.search(a, strings.HasPrefix(e.Name, "!"))
}

// search estimates a test that few of e's values pass, or with negated few fail.
func (s *scope) search(e *algebra.Expr, negated bool) truth {
	c, part := s.describe(e), defaultMatch
	if negated {
		part = 1 - part
	}
	return s.choose(e, c, c.part(part, defaultSelectivity))
}

func (s *scope) like(e *algebra.Expr, operator string, pattern *algebra.Expr) truth {
	c, negated := s.describe(e), operator == algebra.NotLike || operator == algebra.NotILike
	text, ok := fold(pattern)
	if !ok || text.scale != textual || c.scale > textual {
		return s.search(e, negated)
	}
	return s.choose(e, c, c.like(text.text, operator == algebra.ILike || operator == algebra.NotILike, negated))
}

func (s *scope) notDistinct(a, b *algebra.Expr) truth {
	if isNull(b) {
		return s.postfix(a, algebra.IsNull)
	}
	if bothNull := s.describe(a).nulls * s.describe(b).nulls; bothNull > 0 {
		return truth{yes: clamp(bothNull + s.aside(func() truth { return s.compare(a, "=", b) }).yes)}
	}
	return truth{yes: s.compare(a, "=", b).yes}
}

func (s *scope) postfix(e *algebra.Expr, test string) truth {
	switch test {
	case algebra.IsTrue:
		return truth{yes: s.test(e).yes}
	case algebra.IsFalse:
		return truth{yes: s.not(e).yes}
	case algebra.IsNotTrue:
		return truth{yes: 1 - s.try(e).yes}
	case algebra.IsNotFalse:
		return truth{yes: 1 - s.try(e).no()}
	case algebra.IsNull, algebra.IsUnknown:
		return s.nullTest(e, true)
	case algebra.IsNotNull, algebra.IsNotUnknown:
		return s.nullTest(e, false)
	}
	return s.assume(defaultTruth)
}

func (s *scope) nullTest(e *algebra.Expr, wantNull bool) truth {
	c := s.describe(e)
	nulls, from := c.nulls, nullFractions
	if !c.nullsKnown {
		nulls, from = max(nulls, defaultNulls), defaultSelectivity
	}
	s.basis |= from
	if !wantNull {
		s.narrow(e, c.notNull().column)
		return truth{yes: 1 - nulls}
	}
	onlyNulls := c.opaque()
	onlyNulls.nulls, onlyNulls.nullsKnown, onlyNulls.distinct = 1, true, 1
	s.narrow(e, onlyNulls)
	return truth{yes: nulls}
}

// in estimates IN, or with negated NOT IN.
func (s *scope) in(e *algebra.Expr, list []*algebra.Expr, negated bool) truth {
	if e.IsRow() || s.fixed(e) || slices.ContainsFunc(list, func(item *algebra.Expr) bool { return !s.fixed(item) }) {
		t := s.any(comparisons(e, "=", list))
		if negated {
			return t.not()
		}
		return t
	}
	return s.inFixed(e, list, negated)
}

func (s *scope) inFixed(e *algebra.Expr, list []*algebra.Expr, negated bool) truth {
	c := s.describe(e)
	values, unknown, hasNull := constants(list, c.scale)
	switch {
	case negated && hasNull:
		s.basis |= constantCondition
		return truth{null: 1 - c.oneOf(values, unknown).share}
	case negated:
		return s.choose(e, c, c.noneOf(values, unknown))
	}
	t := s.choose(e, c, c.oneOf(values, unknown))
	if hasNull {
		t.null = 1 - t.yes
	}
	return t
}

// constants sorts a list into values on a scale, others that are unknown, and NULLs.
func constants(list []*algebra.Expr, on scale) (values []value, unknown float64, hasNull bool) {
	for _, item := range list {
		if v, ok := constant(item, on); ok {
			values = append(values, v)
		} else if isNull(item) {
			hasNull = true
		} else {
			unknown++
		}
	}
	return values, unknown, hasNull
}

func constant(e *algebra.Expr, on scale) (value, bool) {
	v, ok := fold(e)
	if !ok {
		return v, false
	}
	return v.on(on)
}

func isNull(e *algebra.Expr) bool {
	return e.Kind == algebra.Null || e.Kind == algebra.Cast && isNull(e.Args[0])
}

func comparisons(e *algebra.Expr, operator string, list []*algebra.Expr) []*algebra.Expr {
	terms := make([]*algebra.Expr, len(list))
	for i, item := range list {
		terms[i] = &algebra.Expr{Kind: algebra.Infix, Name: operator, Args: []*algebra.Expr{e, item}}
	}
	return terms
}

// quantified estimates comparisons with the elements of an array.
func (s *scope) quantified(e *algebra.Expr) truth {
	operator, some, every := e.Name, e.Kind == algebra.AnyElement, e.Kind == algebra.AllElements
	list, known := elements(e.Args[1])
	if !known {
		s.basis |= defaultCount
	}
	switch {
	case operator == "=" && some, operator == "<>" && every:
		return s.in(e.Args[0], list, every)
	case some:
		return s.any(comparisons(e.Args[0], operator, list))
	}
	return s.all(comparisons(e.Args[0], operator, list))
}

// elements returns an array's elements, or stand-ins for those of an unknown array.
func elements(array *algebra.Expr) (list []*algebra.Expr, known bool) {
	switch array.Kind {
	case algebra.Cast:
		return elements(array.Args[0])
	case algebra.ArrayConstructor:
		return array.Args, true
	case algebra.Constant:
		for item := range strings.FieldsFuncSeq(array.Name, func(r rune) bool { return strings.ContainsRune("{,}", r) }) {
			list = append(list, &algebra.Expr{Kind: algebra.Constant, Name: strings.Trim(item, ` "`)})
		}
		return list, true
	}
	return slices.Repeat([]*algebra.Expr{{Kind: algebra.Parameter}}, defaultArrayLength), false
}

func (s *scope) call(e *algebra.Expr) truth {
	if e.Kind != algebra.Call || e.Name != "coalesce" || len(e.Args) != 2 {
		return s.assume(defaultTruth)
	}
	first, second := s.try(e.Args[0]), s.try(e.Args[1])
	return truth{clamp(first.yes + first.null*second.yes), first.null * second.null}
}
