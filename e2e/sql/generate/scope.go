package generate

import "slices"

// scope is what the expressions of one query level may read.
type scope struct {
	// relations holds each FROM item's columns, as SQL.
	relations [][]field
	// computed are grouping expressions, which subqueries may not read.
	computed []field
	// ungrouped, when set, is what aggregates read.
	ungrouped *scope
	ctes      []table
	outer     *scope
}

// inner returns the scope of a query level nested in s.
func (s *scope) inner(relations ...[]field) *scope {
	return &scope{relations: relations, ctes: s.ctes, outer: s}
}

// enclosing returns the nearest outer level that has columns, or nil.
func (s *scope) enclosing() *scope {
	outer := s.outer
	for outer != nil && len(outer.relations) == 0 {
		outer = outer.outer
	}
	return outer
}

// own returns a column of this level, or a literal if it has none of the kind.
func (g *generator) own(s *scope, k kind) string {
	return g.among(append(slices.Clip(s.relations), s.computed), k)
}

// outside returns a column of an enclosing query, which may be several levels up.
func (g *generator) outside(s *scope, k kind) string {
	outer := s.enclosing()
	switch {
	case outer == nil:
		return g.own(s, k)
	case outer.enclosing() != nil && g.chance(35):
		return g.outside(outer, k)
	}
	return g.among(outer.relations, k)
}

func (g *generator) column(s *scope, k kind) string {
	if g.chance(15) {
		return g.outside(s, k)
	}
	return g.own(s, k)
}

// among picks the relation first, so that shrinking one relation leaves references to the others alone.
func (g *generator) among(relations [][]field, k kind) string {
	var candidates [][]field
	for _, fields := range relations {
		if fitting := ofKind(fields, k); len(fitting) > 0 {
			candidates = append(candidates, fitting)
		}
	}
	switch {
	case len(candidates) > 0:
		return oneOf(g.chooser, oneOf(g.chooser, candidates)).name
	case k == decimal:
		return g.among(relations, integer)
	}
	return g.literal(k)
}

func ofKind(fields []field, k kind) []field {
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return f.kind != k })
}

func (g *generator) literal(k kind) string { return oneOf(g.chooser, literals[k]) }

func (g *generator) kind() kind { return kind(g.pick(66, 14, 12, 4, 4)) }

// comparable returns a kind that compares with k.
func (g *generator) comparable(k kind) kind {
	if (k == integer || k == decimal) && g.chance(12) {
		return integer + decimal - k
	}
	return k
}
