package estimate

import (
	"slices"
	"sort"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// column describes the values of a column or an expression. Its rows are NULL,
// one of the common values, or part of the rest, which is spread evenly over
// the other distinct values and over the buckets between bounds.
type column struct {
	scale scale
	nulls float64
	// nullsKnown tells a measured zero from a missing figure.
	nullsKnown bool
	// distinct, at least 1, counts the values among population rows. Conditions on
	// other columns leave both alone, and lower kept: how many of those rows remain.
	distinct, population, kept float64
	// counted says where distinct came from.
	counted basis
	// common is sorted by value.
	common []frequent
	// bounds are the limits of equally full buckets: none, or at least two.
	bounds []value
	// bounded is histogram or extremes, whichever gave the bounds.
	bounded basis
	// from and to are the part of the buckets, out of 0 to 1, that conditions have left.
	from, to float64
	// low and high, where set, enclose every value.
	low, high *value

	identity
}

// identity says whose values a column holds.
type identity struct {
	// origin is the column that first held them.
	origin algebra.ColumnID
	// same is shared by columns that are equal in every row.
	same algebra.ColumnID
	// source is the operator that defined origin.
	source *algebra.Node
	// dependsOn holds the same of each column whose value determines this one's, as a key's does.
	dependsOn algebra.ColumnSet
	// keys are the combinations of several columns that origin is part of.
	keys []*compositeKey
	// narrowing is the share of origin's values that conditions on it have left.
	narrowing float64
}

// compositeKey is a list of origins whose number of combinations is known.
type compositeKey struct {
	origins []algebra.ColumnID
	count   float64
	// declared tells a table's key from the keys of a grouping.
	declared bool
}

// partOf returns the column with those of the keys that include it.
func (c column) partOf(keys []*compositeKey) column {
	for _, key := range keys {
		if slices.Contains(key.origins, c.origin) {
			c.keys = append(slices.Clip(c.keys), key)
		}
	}
	return c
}

type frequent struct {
	value    value
	fraction float64
}

// unknownColumn describes values of which only an upper limit on their number is known.
func unknownColumn(distinct, rows float64) column {
	return column{
		distinct: max(1, min(distinct, rows)), population: rows, kept: rows, counted: guessedDistinct, to: 1,
		identity: identity{origin: -1, same: -1, narrowing: 1},
	}
}

// listedColumn describes values that are all known, with the share of rows that hold each.
func listedColumn(common []frequent, rows float64) column {
	c := unknownColumn(1, rows)
	c.common = merged(common)
	c.distinct, c.counted, c.nullsKnown = max(1, float64(len(c.common))), commonValues, true
	c.nulls = c.rest()
	if len(common) > 0 {
		c.scale = common[0].value.scale
	}
	return c
}

// merged sorts the values and adds up the shares of equal ones.
func merged(common []frequent) []frequent {
	slices.SortStableFunc(common, func(a, b frequent) int { return a.value.compare(b.value) })
	result := common[:0]
	for _, f := range common {
		if last := len(result) - 1; last >= 0 && result[last].value.compare(f.value) == 0 {
			result[last].fraction += f.fraction
		} else {
			result = append(result, f)
		}
	}
	return result
}

// rest returns the share of rows that are neither NULL nor common.
func (c *column) rest() float64 {
	const roundingError = 1e-9
	rest := 1 - c.nulls
	for _, f := range c.common {
		rest -= f.fraction
	}
	if rest < roundingError {
		return 0
	}
	return rest
}

func (c *column) restDistinct() float64 { return max(1, c.distinct-float64(len(c.common))) }

// present returns how many distinct values are expected among the kept rows.
func (c *column) present() float64 {
	if c.kept >= c.population {
		return c.distinct
	}
	repeats := max(1, c.population*(1-c.nulls)/c.distinct)
	return max(1, c.distinct*atLeastOnce(c.kept/c.population, repeats))
}

func (c *column) find(v value) (int, bool) {
	return slices.BinarySearchFunc(c.common, v, func(f frequent, v value) int { return f.value.compare(v) })
}

func (c *column) excludes(v value) bool {
	return c.low != nil && v.compare(*c.low) < 0 || c.high != nil && v.compare(*c.high) > 0
}

// position returns the share of all the buckets' rows that lie below v.
func (c *column) position(v value) float64 {
	above, _ := slices.BinarySearchFunc(c.bounds, v, value.compare)
	return c.positionBefore(above, v)
}

// positionAfter differs from position where v fills whole buckets.
func (c *column) positionAfter(v value) float64 {
	above := sort.Search(len(c.bounds), func(i int) bool { return c.bounds[i].compare(v) > 0 })
	return c.positionBefore(above, v)
}

func (c *column) positionBefore(above int, v value) float64 {
	switch above {
	case 0:
		return 0
	case len(c.bounds):
		return 1
	}
	return (float64(above-1) + v.between(c.bounds[above-1], c.bounds[above])) / float64(len(c.bounds)-1)
}

// span returns the smallest and the largest value, where they are known.
func (c *column) span() (low, high value, ok bool) {
	var ends []value
	if len(c.bounds) > 0 {
		ends = append(ends, c.bounds[0], c.bounds[len(c.bounds)-1])
	} else if c.rest() > 0 || len(c.common) == 0 {
		return low, high, false
	}
	if len(c.common) > 0 {
		ends = append(ends, c.common[0].value, c.common[len(c.common)-1].value)
	}
	low, high = slices.MinFunc(ends, value.compare), slices.MaxFunc(ends, value.compare)
	if c.low != nil && c.low.compare(low) > 0 {
		low = *c.low
	}
	if c.high != nil && c.high.compare(high) < 0 {
		high = *c.high
	}
	return low, high, low.compare(high) <= 0
}

// opaque forgets which values the column holds, and keeps how many.
func (c column) opaque() column {
	c.scale, c.common, c.bounds, c.low, c.high, c.from, c.to = unknownScale, nil, nil, nil, nil, 0, 1
	return c
}

// padded returns the column after an outer join has filled a share of the rows with NULL.
func (c column) padded(padding float64) column {
	if padding > 0 {
		c.nulls, c.nullsKnown = either(c.nulls, padding), true
		c.common = reweighed(c.common, 1-padding)
	}
	return c
}

func reweighed(common []frequent, factor float64) []frequent {
	common = slices.Clone(common)
	for i := range common {
		common[i].fraction *= factor
	}
	return common
}
