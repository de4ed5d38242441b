package estimate

import (
	"math"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// storedColumn reads a column's statistics, and fills in what they lack.
func storedColumn(table *catalog.Table, stored *catalog.Column) column {
	rows := min(table.Rows, maxRows)
	c := unknownColumn(rows, rows)
	c.scale, c.nullsKnown = storedScale(stored), stored.NotNull || stored.NullFraction != nil
	if stored.NullFraction != nil && !stored.NotNull {
		c.nulls = *stored.NullFraction
	}
	for _, common := range stored.Common {
		if v, ok := parseValue(common.Value, c.scale); ok {
			c.common = append(c.common, frequent{v, common.Fraction})
		}
	}
	c.common = merged(c.common)
	c.readBounds(stored)
	c.distinct, c.counted = countDistinct(table, stored, &c)
	c.distinct = min(max(1, c.distinct, float64(len(c.common))), maxRows)
	// Where all values are listed, what their rounded fractions leave over is no further value.
	const mostRoundedOff = 0.01
	if rest, filled := c.rest(), 1-c.nulls; c.distinct == float64(len(c.common)) && rest > 0 && rest < mostRoundedOff*filled {
		c.common = reweighed(c.common, filled/(filled-rest))
	}
	return c
}

// storedScale goes by the statistics when the column has no type.
func storedScale(stored *catalog.Column) scale {
	if stored.Type.Known() {
		return scaleOf(stored.Type)
	}
	samples := slices.Clone(stored.Histogram)
	for _, common := range stored.Common {
		samples = append(samples, common.Value)
	}
	for _, extreme := range []*string{stored.Min, stored.Max} {
		if extreme != nil {
			samples = append(samples, *extreme)
		}
	}
	if len(samples) == 0 {
		return unknownScale
	}
	for _, s := range []scale{numeric, instant, logical} {
		if !slices.ContainsFunc(samples, func(text string) bool { _, ok := parseValue(text, s); return !ok }) {
			return s
		}
	}
	return textual
}

func (c *column) readBounds(stored *catalog.Column) {
	read := func(text *string) *value {
		if text != nil {
			if v, ok := parseValue(*text, c.scale); ok {
				return &v
			}
		}
		return nil
	}
	var bounds []value
	for i := range stored.Histogram {
		if v := read(&stored.Histogram[i]); v != nil {
			bounds = append(bounds, *v)
		}
	}
	// The database may have sorted text by another collation than bytes.
	slices.SortFunc(bounds, value.compare)
	low, high := read(stored.Min), read(stored.Max)
	if c.scale != textual {
		c.low, c.high = low, high
	}
	switch {
	case len(bounds) >= 2:
		c.bounds, c.bounded = bounds, histogram
	case low != nil && high != nil && low.compare(*high) <= 0:
		c.bounds, c.bounded = []value{*low, *high}, extremes
	}
}

func countDistinct(table *catalog.Table, stored *catalog.Column, c *column) (float64, basis) {
	filled := c.population * (1 - c.nulls)
	unique := slices.ContainsFunc(table.Keys, func(key []*catalog.Column) bool { return len(key) == 1 && key[0] == stored })
	switch {
	case unique:
		return filled, keys
	case stored.Distinct > 0:
		return stored.Distinct, distinctCounts
	case len(c.common) > 0 && c.rest() == 0:
		return float64(len(c.common)), commonValues
	case c.scale == logical:
		return 2, distinctCounts
	}
	if parents := referenced(table, stored); parents > 0 {
		return min(filled, parents), foreignKeys
	}
	if low, high, ok := c.span(); ok && stored.Type.Integer() {
		return min(filled, high.number-low.number+1), c.bounded
	}
	return min(filled, guessDistinct(table, stored, filled)+float64(len(c.common))), guessedDistinct
}

// referenced returns how many values a foreign key lets the column take, or zero.
func referenced(table *catalog.Table, stored *catalog.Column) float64 {
	for _, key := range table.ForeignKeys {
		switch i := slices.Index(key.Columns, stored); {
		case i >= 0 && len(key.Columns) == 1:
			return key.Parent.Rows
		case i >= 0 && i < len(key.ParentColumns):
			return key.ParentColumns[i].Distinct
		}
	}
	return 0
}

// guessDistinct goes by the column's name, which is all that a bare query gives.
func guessDistinct(table *catalog.Table, stored *catalog.Column, rows float64) float64 {
	inKey := slices.ContainsFunc(table.Keys, func(key []*catalog.Column) bool { return slices.Contains(key, stored) })
	switch name := strings.ToLower(stored.Name); {
	case name == "id" && !inKey:
		return rows
	case strings.HasSuffix(name, "_id"):
		return max(defaultDistinct, rows/rowsPerReference)
	case inKey:
		return max(defaultDistinct, math.Sqrt(rows))
	}
	return defaultDistinct
}

// declaredKeys returns the table's keys that the scan reads in full.
func (e *Estimator) declaredKeys(scan *algebra.Scan) (single algebra.ColumnSet, composite []*compositeKey) {
	for _, key := range scan.Table.Keys {
		var origins []algebra.ColumnID
		for _, id := range scan.Columns {
			if slices.Contains(key, e.query.Columns[id].Stored) {
				origins = append(origins, id)
			}
		}
		switch {
		case len(origins) < len(key):
		case len(key) == 1:
			single.Add(origins[0])
		default:
			composite = append(composite, &compositeKey{origins: origins, count: min(scan.Table.Rows, maxRows), declared: true})
		}
	}
	return single, composite
}

// coveredKey finds a key made of some of the columns, preferring a declared one.
// It returns the combinations left of it, and which of the columns it uses.
func coveredKey(columns []*column) (key *compositeKey, count float64, used []int) {
	for _, c := range columns {
		for _, candidate := range c.keys {
			if key != nil && (key.declared || !candidate.declared) {
				continue
			}
			if left, positions := candidate.among(columns); positions != nil {
				key, count, used = candidate, left, positions
			}
		}
	}
	return key, count, used
}

func (k *compositeKey) among(columns []*column) (count float64, positions []int) {
	count = k.count
	for _, origin := range k.origins {
		i := slices.IndexFunc(columns, func(c *column) bool { return c.origin == origin })
		if i < 0 {
			return 0, nil
		}
		count *= columns[i].narrowing
		positions = append(positions, i)
	}
	return max(1, count), positions
}
