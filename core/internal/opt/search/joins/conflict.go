package joins

import "slices"

// operator is a written join as the joins above it see it. Adjacent inner joins
// count as one, with all their tables on both sides.
type operator struct {
	kind       Kind
	conditions []*Condition
	// left and right are the tables of its sides as written.
	left, right Set
	// needs are the tables that are present once it has been applied.
	needs Set
}

// conflictRule holds an edge back: a set with any table of when must have all of then.
type conflictRule struct {
	when, then Set
}

func (o *operator) rejectsNulls(tables Set) bool {
	return slices.ContainsFunc(o.conditions, func(c *Condition) bool {
		return c.Tables.Intersects(tables) && c.RejectsNulls(tables)
	})
}

// assoc reports whether (x a y) b z equals x a (y b z), where b reads y and z.
func assoc(a, b *operator, y Set) bool {
	switch {
	case a.kind == Inner:
		return b.kind != Full
	case (a.kind == Left || a.kind == Full) && b.kind == Left:
		return b.rejectsNulls(y)
	case a.kind == Full && b.kind == Full:
		return a.rejectsNulls(y) && b.rejectsNulls(y)
	}
	return false
}

// leftAsscom reports whether (x a y) b z equals (x b z) a y, where both read x.
func leftAsscom(a, b *operator, x Set) bool {
	tolerates := func(o, other *operator) bool {
		return other.kind != Full || (o.kind == Left || o.kind == Full) && o.rejectsNulls(x)
	}
	return tolerates(a, b) && tolerates(b, a)
}

// rightAsscom reports whether x a (y b z) equals y b (x a z), where both read z.
func rightAsscom(a, b *operator, z Set) bool {
	return a.kind == b.kind && (a.kind == Inner || a.kind == Full && a.rejectsNulls(z) && b.rejectsNulls(z))
}

// conflicts returns the rules that keep o from passing the operators below its sides.
func (o *operator) conflicts(belowLeft, belowRight []*operator) []conflictRule {
	var rules []conflictRule
	unless := func(free bool, side Set, below *operator) {
		if !free {
			rules = append(rules, conflictRule{when: side, then: below.needs})
		}
	}
	// To move into one side of an operator, o takes along whatever else it reads.
	// So all of its own side but the operator's other one counts as padded.
	for _, below := range belowLeft {
		unless(assoc(below, o, o.left.Without(below.left)), below.right, below)
		unless(leftAsscom(below, o, o.left.Without(below.right)), below.left, below)
	}
	for _, below := range belowRight {
		unless(assoc(o, below, o.right.Without(below.right)), below.left, below)
		unless(rightAsscom(o, below, o.right.Without(below.left)), below.right, below)
	}
	return rules
}

// constrain adds to the edge's tables whatever the rules always demand of it,
// and keeps the rules that can still matter.
func (e *edge) constrain(rules []conflictRule) {
	for grown := true; grown; {
		grown = false
		// Higher operators come later and pull in lower ones, so going backwards converges soonest.
		for _, r := range slices.Backward(rules) {
			if r.when.Intersects(e.needs) && !r.then.SubsetOf(e.needs) {
				e.needs, grown = e.needs.Union(r.then), true
			}
		}
	}
	e.rules = nil
	for _, r := range rules {
		if !r.then.SubsetOf(e.needs) && (r.when.Len() > 1 || !r.then.WithinUnion(e.needs, r.when)) {
			e.rules = append(e.rules, r)
		}
	}
}

// allows reports whether the union of a and b keeps the edge's rules.
func (e *edge) allows(a, b Set) bool {
	for _, r := range e.rules {
		if (r.when.Intersects(a) || r.when.Intersects(b)) && !r.then.WithinUnion(a, b) {
			return false
		}
	}
	return true
}
