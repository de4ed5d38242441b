package estimate

import (
	"math"
	"time"
)

// truncated describes instants cut down to a unit.
func truncated(c *column, unitName string) (column, bool) {
	unit, isUnit := timeUnit(unitName)
	low, high, known := c.span()
	if !isUnit || !known || c.scale != instant {
		return column{}, false
	}
	if unit.months > 0 {
		unit.number = unit.months * secondsPerYear / 12
	}
	cut := *c
	cut.common, cut.low, cut.bounds, cut.bounded, cut.from, cut.to = nil, nil, []value{low, high}, extremes, 0, 1
	return cut.atMost(math.Ceil((high.number - low.number + 1) / unit.number)), true
}

// fieldRanges holds the first and last value of the fields that repeat.
var fieldRanges = map[string][2]float64{
	"quarter": {1, 4},
	"month":   {1, 12},
	"week":    {1, 53},
	"day":     {1, 31},
	"doy":     {1, 366},
	"dow":     {0, 6},
	"isodow":  {1, 7},
	"hour":    {0, 23},
	"minute":  {0, 59},
}

// extracted describes one field of instants.
func extracted(c *column, field string) (column, bool) {
	ends, ok := fieldRanges[field]
	if field == "year" {
		low, high, known := c.span()
		if !known || c.scale != instant {
			const typicalYears = 10
			return c.opaque().atMost(typicalYears), true
		}
		ends, ok = [2]float64{year(low), year(high)}, true
	}
	return c.opaque().counting(ends[0], ends[1]).atMost(ends[1] - ends[0] + 1), ok
}

func year(v value) float64 {
	return float64(time.Unix(int64(min(max(v.number, -longestTime), longestTime)), 0).UTC().Year())
}

// counting spreads the column evenly over the numbers from first to last.
func (c column) counting(first, last float64) column {
	c.bounds = []value{{scale: numeric, number: first}, {scale: numeric, number: last}}
	c.scale, c.bounded, c.low, c.high = numeric, distinctCounts, &c.bounds[0], &c.bounds[1]
	return c
}
