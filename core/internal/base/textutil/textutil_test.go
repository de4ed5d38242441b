package textutil

import (
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	known := []string{"customer_id", "customer", "orders", "name", "id", "eu", "us", "Total"}
	for name, want := range map[string]string{
		"custmer":                "customer",
		"customerid":             "customer_id",
		"Customer ID":            "customer_id",
		"order":                  "orders",
		"anme":                   "name",
		"EU":                     "eu",
		"total":                  "Total",
		"x":                      "",
		"ap":                     "",
		"invoices":               "",
		"orders":                 "",
		"":                       "",
		strings.Repeat("a", 1e6): "",
	} {
		if got := Nearest(name, known); got != want {
			t.Errorf("Nearest(%.20q) = %q, want %q", name, got, want)
		}
	}
}

func TestPosition(t *testing.T) {
	for _, c := range []struct {
		before       string
		line, column int
	}{
		{"", 1, 1},
		{"ab", 1, 3},
		{"a\nb", 2, 2},
		{"a\r\n\r\nb", 3, 2},
		{"a\rb", 2, 2},
		{"é日本", 1, 4},
		{ByteOrderMark + "a", 1, 2},
	} {
		if line, column := Position(c.before+"x", len(c.before)); line != c.line || column != c.column {
			t.Errorf("after %q: %d:%d, want %d:%d", c.before, line, column, c.line, c.column)
		}
	}
}

func TestFirstNonText(t *testing.T) {
	for text, want := range map[string]int{"": -1, "café": -1, "\uFFFD": -1, "caf\xe9": 3, "a\x00": 1, "\uFFFD\xff": 3} {
		if got := FirstNonText(text); got != want {
			t.Errorf("FirstNonText(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestExcerpt(t *testing.T) {
	for text, want := range map[string]string{
		"short":                 "short",
		"one\ntwo":              "one...",
		strings.Repeat("é", 41): strings.Repeat("é", 40) + "...",
	} {
		if got := Excerpt(text); got != want {
			t.Errorf("Excerpt(%q) = %q, want %q", text, got, want)
		}
	}
}
