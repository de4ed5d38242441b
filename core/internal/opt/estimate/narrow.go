package estimate

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// selection is the rows of a column that pass a test.
type selection struct {
	// share is out of all rows, NULLs included.
	share float64
	basis basis
	// column describes the rows that pass.
	column column
}

// keep selects the common values that pass and a part of the rest.
func (c *column) keep(passes func(value) bool, restPart float64, from basis) selection {
	rest := c.rest()
	s := selection{share: rest * restPart, column: *c}
	s.column.common = nil
	for _, f := range c.common {
		if passes(f.value) {
			s.column.common = append(s.column.common, f)
			s.share += f.fraction
		}
	}
	distinct := float64(len(s.column.common))
	if len(c.common) > 0 {
		s.basis = commonValues
	}
	if rest > 0 {
		s.basis |= from
		distinct += c.restDistinct() * restPart
	}
	return s.holding(distinct)
}

// holding completes a selection whose column has the old shares and counts.
func (s selection) holding(distinct float64) selection {
	c := &s.column
	if c.nulls > 0 {
		s.basis |= nullFractions
	}
	for i := range c.common {
		c.common[i].fraction = share(c.common[i].fraction, s.share)
	}
	s.share = clamp(s.share)
	distinct = max(1, distinct)
	c.narrowing *= share(distinct, c.distinct)
	c.distinct, c.nulls, c.nullsKnown = distinct, 0, true
	c.population, c.kept = c.population*s.share, c.kept*s.share
	return s
}

func (c *column) notNull() selection {
	s := c.keep(func(value) bool { return true }, 1, 0)
	s.basis = nullFractions
	return s
}

// part selects a share of the values, without knowing which.
func (c *column) part(part float64, from basis) selection {
	s := selection{share: (1 - c.nulls) * part, basis: from, column: c.opaque()}
	if part > defaultTruth {
		// Most values remain, so their distribution still tells more than none.
		s.column = *c
		s.column.common = reweighed(c.common, part)
	}
	return s.holding(c.distinct * part)
}

// oneOf selects the rows that equal one of the values, or one of some unknown others.
func (c *column) oneOf(values []value, unknown float64) selection {
	slices.SortFunc(values, value.compare)
	values = slices.CompactFunc(values, func(a, b value) bool { return a.compare(b) == 0 })
	s := selection{column: c.opaque()}
	rest, uncommon := c.rest(), 0.0
	for _, v := range values {
		if _, found := c.find(v); !found && !c.excludes(v) {
			uncommon++
		}
	}
	for _, v := range values {
		fraction, from := rest/max(c.restDistinct(), uncommon), c.counted
		switch i, found := c.find(v); {
		case found:
			fraction, from = c.common[i].fraction, commonValues
		case rest == 0 && len(c.common) > 0:
			from = commonValues
		case c.excludes(v):
			fraction, from = 0, extremes
		}
		s.basis |= from
		if fraction > 0 {
			s.share += fraction
			s.column.scale, s.column.common = v.scale, append(s.column.common, frequent{v, fraction})
		}
	}
	if unknown > 0 {
		s.basis |= c.counted
		s.share = min(s.share+(1-c.nulls)*unknown/c.distinct, 1-c.nulls)
	}
	s.column.counted = distinctCounts
	return s.holding(min(c.distinct, float64(len(s.column.common))+unknown))
}

// noneOf selects the rows that are not NULL and that oneOf leaves out.
func (c *column) noneOf(values []value, unknown float64) selection {
	equal := c.oneOf(values, unknown)
	if unknown > 0 {
		return c.part(1-share(equal.share, 1-c.nulls), equal.basis)
	}
	uncommon := 0.0
	for _, f := range equal.column.common {
		if _, found := c.find(f.value); !found {
			uncommon++
		}
	}
	unlisted := func(v value) bool { _, found := equal.column.find(v); return !found }
	return c.keep(unlisted, 1-share(uncommon, c.restDistinct()), equal.basis)
}

// beyond selects the rows for which "row operator v" holds, for < <= > and >=.
func (c *column) beyond(operator string, v value) selection {
	passes := func(other value) bool { return algebra.Holds(operator, other.compare(v)) }
	upper := algebra.Holds(operator, -1)
	from, to := c.from, c.to
	part, source := c.unboundedPart(v, passes, upper)
	if len(c.bounds) > 0 {
		if cut := c.cut(operator, v); upper {
			to = max(from, min(to, cut))
		} else {
			from = min(to, max(from, cut))
		}
		part, source = share(to-from, c.to-c.from), c.bounded
	}
	s := c.keep(passes, part, source)
	s.column.scale, s.column.from, s.column.to = v.scale, from, to
	switch {
	case c.excludes(v):
	case upper:
		s.column.high = &v
	default:
		s.column.low = &v
	}
	return s
}

// unboundedPart judges a range of a column without bounds, by the limits that are known.
func (c *column) unboundedPart(v value, passes func(value) bool, upper bool) (float64, basis) {
	near, far := c.high, c.low
	if !upper {
		near, far = far, near
	}
	switch {
	case near != nil && (passes(*near) || near.compare(v) == 0):
		return 1, extremes
	case far != nil && !passes(*far):
		return 0, extremes
	}
	return defaultRange, defaultSelectivity
}

// cut returns the position in the buckets at which "row operator v" changes its truth.
func (c *column) cut(operator string, v value) float64 {
	before, after := c.position(v), c.positionAfter(v)
	inside := v.compare(c.bounds[0]) >= 0 && v.compare(c.bounds[len(c.bounds)-1]) <= 0
	// With min and max alone, a strict comparison takes the textbook's plain proportion.
	if inside && (algebra.Holds(operator, 0) || c.bounded != extremes) {
		own := (c.to - c.from) / c.restDistinct()
		if _, common := c.find(v); !common {
			before, after = before*(1-own), after*(1-own)+own
		}
	}
	if operator == "<" || operator == ">=" {
		return before
	}
	return after
}

// below returns the chance that a value of c is less than one of other, neither being NULL.
func (c *column) below(other *column) (float64, basis) {
	_, _, known := c.span()
	_, _, otherKnown := other.span()
	if !known || !otherKnown || c.scale != other.scale {
		return defaultRange, defaultSelectivity
	}
	points := other.points()
	chance, from := 0.0, other.bounded
	for _, point := range points {
		less := c.beyond("<", point.value)
		chance += point.fraction * less.share
		from |= less.basis
	}
	return share(chance, (1-c.nulls)*(1-other.nulls)), from
}

// points stands for the column's values by a few, each with its share of the rows.
func (c *column) points() []frequent {
	const samples = 32
	points := slices.Clone(c.common)
	if len(c.bounds) == 0 {
		return points
	}
	weight := c.rest() / samples
	for i := range samples {
		at := (c.from + (c.to-c.from)*(float64(i)+0.5)/samples) * float64(len(c.bounds)-1)
		bucket := min(int(at), len(c.bounds)-2)
		v := c.bounds[bucket]
		v.number += (at - float64(bucket)) * (c.bounds[bucket+1].number - v.number)
		points = append(points, frequent{v, weight})
	}
	return points
}
