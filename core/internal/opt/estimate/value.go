package estimate

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/planfront/planfront/core/internal/catalog"
)

// scale is a family of types whose values compare with each other.
type scale uint8

const (
	unknownScale scale = iota
	textual
	numeric
	// instant counts seconds since 1970.
	instant
	// duration is an interval or a time of day, in seconds.
	duration
	// logical is 0 or 1.
	logical
)

const (
	secondsPerDay   = 86400
	secondsPerMonth = 30 * secondsPerDay
	secondsPerYear  = 365.25 * secondsPerDay
	// longestTime keeps calendar arithmetic within the range of integers.
	longestTime = 1e12
)

// value is a constant or a statistic. Only a textual one has text.
type value struct {
	scale  scale
	number float64
	text   string
	// months is the part of a duration that follows the calendar.
	months float64
}

func truthValue(truth bool) value {
	if truth {
		return value{scale: logical, number: 1}
	}
	return value{scale: logical}
}

func (v value) compare(other value) int {
	return cmp.Or(cmp.Compare(v.number, other.number), strings.Compare(v.text, other.text))
}

func scaleOf(t catalog.Type) scale {
	if t.Array {
		return textual
	}
	switch t.Name {
	case "":
		return unknownScale
	case "int2", "int4", "int8", "float4", "float8", "numeric", "oid":
		return numeric
	case "date", "timestamp", "timestamptz":
		return instant
	case "interval", "time":
		return duration
	case "bool":
		return logical
	}
	return textual
}

// on converts v to a scale, as PostgreSQL does with a quoted literal.
func (v value) on(s scale) (value, bool) {
	switch {
	case v.scale == s || s == unknownScale:
		return v, true
	case v.scale == textual:
		return parseValue(v.text, s)
	}
	return value{}, false
}

func parseValue(text string, s scale) (value, bool) {
	trimmed := strings.TrimSpace(text)
	switch s {
	case numeric:
		number, err := strconv.ParseFloat(trimmed, 64)
		return value{scale: numeric, number: number}, err == nil && math.Abs(number) <= maxRows
	case instant:
		return parseInstant(trimmed)
	case duration:
		return parseDuration(trimmed)
	case logical:
		switch strings.ToLower(trimmed) {
		case "t", "true", "y", "yes", "on", "1":
			return truthValue(true), true
		case "f", "false", "n", "no", "off", "0":
			return truthValue(false), true
		}
		return value{}, false
	default:
		// Statistics of char(n) come padded, and the padding does not count.
		return value{scale: textual, text: strings.TrimRight(text, " ")}, true
	}
}

// parseInstant reads an ISO date or timestamp. It ignores the time zone, whose
// few hours hardly move an estimate.
func parseInstant(text string) (value, bool) {
	date, clock, _ := strings.Cut(strings.Replace(text, "T", " ", 1), " ")
	day, err := time.Parse("2006-1-2", date)
	if zone := strings.IndexAny(clock, "+-Z "); zone >= 0 {
		clock = clock[:zone]
	}
	seconds, _ := parseClock(clock)
	return value{scale: instant, number: float64(day.Unix()) + seconds}, err == nil
}

// parseClock reads hours:minutes or hours:minutes:seconds.
func parseClock(text string) (seconds float64, ok bool) {
	unit := 3600.0
	if rest, negative := strings.CutPrefix(text, "-"); negative {
		text, unit = rest, -unit
	}
	for field := range strings.SplitSeq(text, ":") {
		count, ok := parseValue(field, numeric)
		if !ok {
			return 0, false
		}
		seconds += count.number * unit
		unit /= 60
	}
	return seconds, true
}

// parseDuration reads intervals such as "1 year 2 mons" and "3 days 04:05".
func parseDuration(text string) (value, bool) {
	total := value{scale: duration}
	fields := strings.Fields(strings.ToLower(text))
	for ; len(fields) >= 2; fields = fields[2:] {
		count, isNumber := parseValue(fields[0], numeric)
		unit, isUnit := timeUnit(fields[1])
		if !isNumber || !isUnit {
			return value{}, false
		}
		total.number += count.number * unit.number
		total.months += count.number * unit.months
	}
	if len(fields) == 0 {
		return total, text != ""
	}
	seconds, ok := parseClock(fields[0])
	total.number += seconds
	return total, ok && strings.Contains(fields[0], ":")
}

// timeUnits holds the length of each unit, in seconds or in months.
var timeUnits = map[string]value{
	"second": {number: 1}, "sec": {number: 1},
	"minute": {number: 60}, "min": {number: 60},
	"hour":  {number: 3600},
	"day":   {number: secondsPerDay},
	"week":  {number: 7 * secondsPerDay},
	"month": {months: 1}, "mon": {months: 1},
	"quarter": {months: 3},
	"year":    {months: 12},
}

func timeUnit(name string) (value, bool) {
	unit, ok := timeUnits[strings.TrimSuffix(name, "s")]
	unit.number += unit.months * secondsPerMonth
	return unit, ok
}

// between returns how far v lies from low to high, from 0 to 1.
func (v value) between(low, high value) float64 {
	if v.scale != textual {
		return share(v.number-low.number, high.number-low.number)
	}
	shared := 0
	for shared < min(len(low.text), len(high.text)) && low.text[shared] == high.text[shared] {
		shared++
	}
	first, last := alphabet(low.text + high.text)
	at := func(text string) float64 { return textPosition(text[min(shared, len(text)):], first, last) }
	return share(at(v.text)-at(low.text), at(high.text)-at(low.text))
}

// alphabet returns the range of bytes that texts like the sample are made of.
func alphabet(sample string) (first, last byte) {
	first = math.MaxUint8
	for _, b := range []byte(sample) {
		first, last = min(first, b), max(last, b)
		for _, run := range [...]string{"09", "AZ", "az"} {
			if run[0] <= b && b <= run[1] {
				first, last = min(first, run[0]), max(last, run[1])
			}
		}
	}
	return min(first, last), last
}

// textPosition reads the start of text as the digits of a fraction.
func textPosition(text string, first, last byte) float64 {
	const digits = 8
	base := float64(last-first) + 1
	position, weight := 0.0, 1.0
	for _, b := range []byte(text[:min(len(text), digits)]) {
		weight /= base
		position += min(max(float64(b)-float64(first), 0), base) * weight
	}
	return position
}
