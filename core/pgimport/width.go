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
	case s.text == 0:
		return max(stored, usualText(c))
	}
	return s.text
}

// sample measures the common values and the histogram, which are a sample of the values' text.
type sample struct {
	// CommonBytes adds up each common value's bytes times its share of the rows.
	CommonBytes float64 `json:"common_bytes"`
	CommonShare float64 `json:"common_share"`
	// BoundBytes is the average of the histogram's bounds.
	BoundBytes float64 `json:"bound_bytes"`
}

func (s *statistics) sample() sample {
	if s.Sample != nil {
		return *s.Sample
	}
	measured := sample{BoundBytes: float64(len(strings.Join(s.Histogram, ""))) / float64(max(1, len(s.Histogram)))}
	for i, value := range s.Common {
		measured.CommonBytes += s.Fractions[i] * float64(len(value))
		measured.CommonShare += s.Fractions[i]
	}
	return measured
}

// textBytes returns the average bytes of a value's text, or 0 without a sample.
func (s *statistics) textBytes() float64 {
	sample := s.sample()
	bytes, share := sample.CommonBytes, sample.CommonShare
	if sample.BoundBytes > 0 {
		uncommon := max(0, 1-s.NullFraction-share)
		bytes, share = bytes+uncommon*sample.BoundBytes, share+uncommon
	}
	if share == 0 {
		return 0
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
