package pgimport

import "strings"

// lengthBytes precede every value on the wire, NULL included.
const lengthBytes = 4

// wireWidth returns the average bytes of a column in postgres_fdw's traffic, which carries values as text.
func wireWidth(c column, s *summary) float64 {
	if s == nil {
		return lengthBytes + usualText(c)
	}
	return lengthBytes + (1-min(1, s.NullFraction))*textWidth(c, s)
}

func textWidth(c column, s *summary) float64 {
	const header = 1
	stored := max(0, s.Width-header)
	switch {
	case c.Type == "bytea":
		return float64(len(`\x`)) + 2*stored
	case c.Category == "S" && c.Type != "name":
		return stored
	}
	// The common values and the histogram are a sample of the values' text.
	var bytes, share float64
	for i, value := range s.Common {
		bytes, share = bytes+s.Fractions[i]*float64(len(value)), share+s.Fractions[i]
	}
	if len(s.Histogram) > 0 {
		mean := float64(len(strings.Join(s.Histogram, ""))) / float64(len(s.Histogram))
		bytes, share = bytes+s.uncommon()*mean, share+s.uncommon()
	}
	if share == 0 {
		return max(stored, usualText(c))
	}
	return bytes / share
}

// usualText guesses the length of a value's text from its type.
func usualText(c column) float64 {
	switch {
	case c.Type == "boolean":
		return 1
	case c.Type == "date":
		return 10
	case c.Type == "uuid":
		return 36
	case c.Category == numberCategory, c.Category == "E":
		return 7
	}
	return 24
}
