package pgimport

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/planfront/planfront/core/api"
)

// scale places a column's values on a line, and knows which of them are round.
type scale interface {
	position(api.Value) (x float64, finite bool)
	// roundest returns the roundest value from low to high, or else the one nearest to x.
	roundest(x, low, high float64) api.Value
}

// scaleOf returns nil unless the values are all numbers, or all dates or times.
func scaleOf(values []api.Value) scale {
	isNumber := func(v api.Value) bool { _, err := strconv.ParseFloat(string(v), 64); return err == nil }
	if every(values, isNumber) {
		return numbers{whole: !slices.ContainsFunc(values, func(v api.Value) bool { return strings.ContainsAny(string(v), ".e") })}
	}
	for _, layout := range []string{time.DateOnly, time.DateTime, time.DateTime + "-07", time.TimeOnly} {
		if every(values, func(v api.Value) bool { _, ok := moments(layout).position(v); return ok }) {
			return moments(layout)
		}
	}
	return nil
}

type numbers struct{ whole bool }

func (numbers) position(v api.Value) (float64, bool) {
	x, err := strconv.ParseFloat(string(v), 64)
	return x, err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
}

func (n numbers) roundest(x, low, high float64) api.Value {
	const digits = 17
	largest := int(math.Floor(math.Log10(max(-low, high, math.SmallestNonzeroFloat64))))
	for exponent := largest + 1; exponent > largest-digits && (exponent >= 0 || !n.whole); exponent-- {
		for _, multiple := range []float64{5, 1} {
			step := multiple * math.Pow10(exponent)
			for _, count := range []float64{math.Round(x / step), math.Floor(x / step), math.Ceil(x / step)} {
				// Going through text avoids the product's rounding error.
				round, err := strconv.ParseFloat(strconv.FormatInt(int64(count*multiple), 10)+"e"+strconv.Itoa(exponent), 64)
				if err == nil && low <= round && round <= high {
					return numberValue(round)
				}
			}
		}
	}
	if n.whole {
		x = math.Round(x)
	}
	return numberValue(x)
}

func numberValue(x float64) api.Value { return api.Value(strconv.FormatFloat(x, 'f', -1, 64)) }

// moments are dates or times in one layout. Their positions are seconds.
type moments string

func (layout moments) position(v api.Value) (float64, bool) {
	t, err := time.Parse(string(layout), string(v))
	return float64(t.Unix()), err == nil
}

func (layout moments) roundest(x, low, high float64) api.Value {
	at := func(seconds float64) time.Time { return time.Unix(int64(math.Floor(seconds)), 0).UTC() }
	starts, later := layout.periodStarts(at(x)), layout.periodStarts(at(high))
	for i := range starts {
		for _, t := range []time.Time{starts[i], later[i]} {
			// The layout may be unable to say it, as with the end of a day or of the year 9999.
			text := api.Value(t.Format(string(layout)))
			if read, ok := layout.position(text); ok && low <= read && read <= high && (t.Year() > 0 || layout == time.TimeOnly) {
				return text
			}
		}
	}
	return api.Value(at(x).Format(string(layout)))
}

// periodStarts returns the starts of ever shorter periods that t is in.
func (layout moments) periodStarts(t time.Time) []time.Time {
	year, month, day := t.Date()
	date := func(year int, month time.Month, day int) time.Time {
		return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	}
	starts := []time.Time{
		date(year-year%10, 1, 1), date(year, 1, 1), date(year, month-(month-1)%3, 1), date(year, month, 1),
		date(year, month, max(1, day-day%10)), date(year, month, max(1, day-day%5)), date(year, month, day),
	}
	if layout != time.DateOnly {
		for _, period := range []time.Duration{6 * time.Hour, time.Hour, 10 * time.Minute, time.Minute, 10 * time.Second, time.Second} {
			starts = append(starts, t.Truncate(period))
		}
	}
	return starts
}
