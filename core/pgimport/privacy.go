package pgimport

import (
	"math"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
)

const (
	// A column is a category if it has at most mostCategories values, which have leastAverage rows each on average.
	mostCategories, leastAverage = 250, 10
	// leastGroup is how many rows must share a common value, or a histogram's bucket, for it to single out none.
	leastGroup = 20
)

// Private returns the scenario with only those of its columns' values that Scenario keeps by default.
// It does not change its argument. Samples in CSV stay as they are.
func Private(scenario api.Scenario) api.Scenario {
	scenario.Tables = slices.Clone(scenario.Tables)
	for i, table := range scenario.Tables {
		rows := valueOf(table.Rows)
		for _, f := range table.Fragments {
			if table.Rows == nil {
				rows += valueOf(f.Rows)
			}
		}
		scenario.Tables[i].Columns = slices.Clone(table.Columns)
		for j, c := range table.Columns {
			scenario.Tables[i].Columns[j] = privateColumn(c, rows, true)
		}
	}
	return scenario
}

// privateColumn keeps the common values of a category. If the column may hold numbers or
// dates, and its values look it, a histogram of round bounds describes all the others.
func privateColumn(c api.Column, rows float64, mayBeOrdered bool) api.Column {
	bounds, common := c.Histogram, c.CommonValues
	if bounds == nil && c.Min != nil && c.Max != nil {
		bounds = []api.Value{*c.Min, *c.Max}
	}
	c.Min, c.Max, c.Histogram, c.CommonValues = nil, nil, nil, nil
	category := c.Distinct != nil && *c.Distinct <= min(mostCategories, rows/leastAverage)
	var hidden []api.CommonValue
	uncommon := 1 - valueOf(c.NullFraction)
	for _, v := range common {
		// An e-mail address names a person, however few the table has.
		uncommon -= v.Fraction
		if category && math.Round(v.Fraction*rows) >= leastGroup && !strings.Contains(string(v.Value), "@") {
			c.CommonValues = append(c.CommonValues, v)
		} else {
			hidden = append(hidden, v)
		}
	}
	if mayBeOrdered {
		c.Histogram = roundHistogram(bounds, max(0, uncommon), hidden, rows)
	}
	return c
}

func valueOf(number *float64) float64 {
	if number == nil {
		return 0
	}
	return *number
}
