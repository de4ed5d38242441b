package ui

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
)

// problem is an error as the page shows it.
type problem struct {
	code           api.Code
	message, place string
	// part and caret lead to the fault, when an editor holds it.
	part  draft.Part
	caret int
	// exact is set when caret is the fault's own place, and not only the editor's start.
	exact bool
	// before, at and after are the faulty line around the fault.
	before, at, after string
	// lasting problems are about a file or a link, so a new result does not end them.
	lasting bool
}

func asAPIError(err error) api.Error {
	if failure, ok := errors.AsType[*api.Error](err); ok {
		return *failure
	}
	return api.Error{Message: err.Error()}
}

// draftProblem finds an error's place among the draft's editors.
func draftProblem(d *draft.Draft, err error) *problem {
	failure := asAPIError(err)
	p := &problem{code: failure.Code, message: failure.Message, place: failure.Path}
	switch {
	case failure.Source == api.InSQL || failure.Source == "" && failure.Path == "sql":
		p.part = draft.SQL
	case failure.Source == api.InSchema || failure.Source == "" && failure.Path == "schema":
		p.part = draft.Schema
	case failure.Source == api.InCSV:
		p.locate("Sample data in "+failure.Path, "", failure)
		return p
	default:
		if failure.Locate([]byte(d.Setup)); failure.Line == 0 {
			return p
		}
		p.part = draft.Setup
	}
	p.locate(p.part.Title(), *d.Text(p.part), failure)
	return p
}

func fileProblem(file draft.File, err error) *problem {
	failure := asAPIError(err)
	p := &problem{message: failure.Message, lasting: true}
	p.locate(draw.Printable(file.Name), file.Text, failure)
	return p
}

func (p *problem) locate(name, text string, failure api.Error) {
	p.place = name
	if failure.Line == 0 {
		return
	}
	p.place += fmt.Sprintf(", line %d, column %d", failure.Line, failure.Column)
	lines := strings.SplitN(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n", failure.Line+1)
	if text == "" || failure.Line > len(lines) {
		return
	}
	line := []rune(lines[failure.Line-1])
	start := max(0, min(failure.Column-1, len(line)))
	above := strings.Join(lines[:failure.Line-1], "\n")
	p.caret = len(utf16.Encode([]rune(above+string(line[:start])))) + min(failure.Line-1, 1)
	p.exact = true
	p.excerpt(line, start)
}

// excerpt keeps the word at start, and a little of the line on either side.
func (p *problem) excerpt(line []rune, start int) {
	const context = 22
	end := min(start+1, len(line))
	for end < min(len(line), start+2*context) && !strings.ContainsRune(" \t,;()[]{}", line[end]) {
		end++
	}
	show := func(from, to int) string {
		return draw.Printable(strings.ReplaceAll(string(line[max(from, 0):min(to, len(line))]), "\t", " "))
	}
	p.before, p.at, p.after = strings.TrimLeft(show(start-context, start), " "), show(start, end), show(end, end+context)
	if start > context {
		p.before = "…" + p.before
	}
	if end+context < len(line) {
		p.after += "…"
	}
}
