package estimate

import "slices"

// equate returns how many pairs of x's and y's values there are for each equal
// pair, NULLs apart: the inverse of an equality's selectivity.
func (s *scope) equate(x, y *column) float64 {
	if len(x.common) == 0 || len(y.common) == 0 || x.scale != y.scale {
		return s.domain(x, y)
	}
	s.basis |= commonValues
	// Each direction takes all of one side's values to be among the other's, so the smaller is nearer.
	return inverse(share(min(x.foundIn(y), y.foundIn(x)), (1-x.nulls)*(1-y.nulls)))
}

// domain returns the number of values that two equated columns draw on: those of the more varied one.
func (s *scope) domain(x, y *column) float64 {
	s.rely(x, x.counted)
	s.rely(y, y.counted)
	smaller := min(x.population, y.population)
	count := func(c *column) float64 {
		if c.counted&guessedDistinct != 0 && smaller > 1 {
			// Most joins follow a foreign key to the smaller table. A single row is rather a value to look for.
			return smaller
		}
		return c.distinct
	}
	return max(count(x), count(y))
}

// foundIn returns the share of all pairs of rows that are equal, if other has each of c's values that it can.
func (c *column) foundIn(other *column) float64 {
	var equal, matches, unmatched float64
	otherUnmatched := 1 - other.nulls
	for _, f := range c.common {
		if i, found := other.find(f.value); found {
			equal += f.fraction * other.common[i].fraction
			otherUnmatched -= other.common[i].fraction
			matches++
		} else {
			unmatched += f.fraction
		}
	}
	return equal + unmatched*other.rest()/other.restDistinct() + c.rest()*clamp(otherUnmatched)/max(1, other.distinct-matches)
}

// fewest returns the column whose values are left when all must be equal.
func fewest(columns []*column) *column {
	best, least := columns[0], columns[0].present()
	for _, c := range columns[1:] {
		if present := c.present(); present < least {
			best, least = c, present
		}
	}
	return best
}

// keyCorrection handles equalities between left[i] and right[i] that cover a
// composite key. Such columns are not independent: together they have as many
// values as the key's table has rows. It returns what to multiply the product of
// divisors by, and the equalities concerned.
func keyCorrection(left, right []*column, divisors []float64) (float64, []int) {
	key, count, used := coveredKey(left)
	if other, otherCount, otherUsed := coveredKey(right); other != nil {
		if key == nil || other.declared && !key.declared || other.declared == key.declared && otherCount > count {
			count, used = otherCount, otherUsed
		}
	}
	if used == nil {
		return 1, nil
	}
	// Keys of a grouping that a join made equal have one origin.
	slices.Sort(used)
	used = slices.Compact(used)
	for _, i := range used {
		count = max(count/divisors[i], 1/maxRows)
	}
	return count, used
}
