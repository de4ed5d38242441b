package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/width"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// diagnostic is an error with the file or flag that caused it.
type diagnostic struct {
	cause  *api.Error
	origin *file
	// outside is set when the origin is not the scenario, so that the cause's Path does not tell it.
	outside bool
}

func (d *diagnostic) Error() string { return d.cause.Message }
func (d *diagnostic) Unwrap() error { return d.cause }

// asWritten returns the diagnostic with its place in the text that the user wrote.
func (d *diagnostic) asWritten() *diagnostic {
	if d.origin.yaml == nil {
		return d
	}
	return &diagnostic{cause: d.origin.yaml.Place(*d.cause), origin: &file{name: d.origin.name, text: d.origin.yaml.YAML}, outside: d.outside}
}

// writeError prints the cause, and below it the place, the source line and a caret.
func writeError(w io.Writer, err error) {
	d, ok := errors.AsType[*diagnostic](err)
	if !ok {
		fmt.Fprintln(w, "error:", printableLines(strings.TrimSpace(err.Error())))
		return
	}
	d = d.asWritten()
	name, message, source := draw.Printable(d.origin.name), draw.Printable(d.cause.Message), lines(d.origin.text)
	if d.cause.Line < 1 || d.cause.Line > len(source) {
		if name != "" {
			message = name + ": " + message
		}
		fmt.Fprintln(w, "error:", message)
		return
	}
	before, after := excerpt(source[d.cause.Line-1], d.cause.Column)
	gutter := fmt.Sprintf("    %d ", d.cause.Line)
	fmt.Fprintf(w, "error: %s\n\n  %s:%d:%d:\n", message, name, d.cause.Line, d.cause.Column)
	fmt.Fprintf(w, "%s│ %s%s\n", gutter, before, after)
	fmt.Fprintf(w, "%s╵ %s^\n", strings.Repeat(" ", len(gutter)), strings.Repeat(" ", cells(before)))
}

// excerpt returns the printable text on either side of a column, cut to fit a terminal.
func excerpt(line string, column int) (before, after string) {
	const mostBefore, mostInAll = 60, 100
	runes := []rune(strings.ReplaceAll(line, "\t", " "))
	at := min(max(column-1, 0), len(runes))
	start := 0
	if len(runes) > mostInAll {
		start = max(0, at-mostBefore)
	}
	end := min(len(runes), start+mostInAll)
	before, after = draw.Printable(string(runes[start:at])), draw.Printable(string(runes[at:end]))
	if start > 0 {
		before = "…" + before
	}
	if end < len(runes) {
		after += "…"
	}
	return before, after
}

// cells returns the number of terminal columns that text fills.
func cells(text string) int {
	count := 0
	for _, r := range text {
		count++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			count++
		}
	}
	return count
}

// errorJSON is an api.Error with the plain file or the flag at fault, if there is one.
type errorJSON struct {
	*api.Error
	Origin string `json:"origin,omitzero"`
}

func writeErrorJSON(w io.Writer, err error) {
	described := errorJSON{Error: &api.Error{Code: api.InvalidValue, Message: err.Error()}}
	if cause, ok := errors.AsType[*api.Error](err); ok {
		described.Error = cause
	}
	if d, ok := errors.AsType[*diagnostic](err); ok {
		described.Error = d.asWritten().cause
		if d.outside {
			described.Origin = d.origin.name
		}
	}
	// The exit status still reports the failure if standard output is closed.
	_ = writeJSON(w, map[string]errorJSON{"error": described})
}
