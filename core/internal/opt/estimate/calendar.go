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

// extracted describes one field of instants.
func extracted(c *column, field string) (column, bool) {
	var first, last float64
	switch field {
	case "year":
		low, high, known := c.span()
		if !known || c.scale != instant {
			const typicalYears = 10
			return c.opaque().atMost(typicalYears), true
		}
		first, last = year(low), year(high)
	case "quarter":
		first, last = 1, 4
	case "month":
		first, last = 1, 12
	case "week":
		first, last = 1, 53
	case "day":
		first, last = 1, 31
	case "doy":
		first, last = 1, 366
	case "dow":
		first, last = 0, 6
	case "isodow":
		first, last = 1, 7
	case "hour":
		first, last = 0, 23
	case "minute":
		first, last = 0, 59
	default:
		return column{}, false
	}
	return c.opaque().counting(first, last).atMost(last - first + 1), true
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
