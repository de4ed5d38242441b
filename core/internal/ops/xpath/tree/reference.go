package tree

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/textutil"
)

const (
	// Entities may add this much text, or this many times the document's size.
	entityAllowance = 1 << 20
	entityFactor    = 5
	deepestEntity   = 20
)

type entity struct {
	// literal is the value as declared, and text that value once it is expanded.
	literal, text      string
	external, expanded bool
}

// replaceReferences calls replace with the offset and the name of each &name; in text. A lone & has no name.
func replaceReferences(text string, replace func(at int, name string) (string, *api.Error)) (string, *api.Error) {
	if !strings.Contains(text, "&") {
		return text, nil
	}
	var replaced strings.Builder
	for rest := text; ; {
		plain, reference, found := strings.Cut(rest, "&")
		replaced.WriteString(plain)
		if !found {
			return replaced.String(), nil
		}
		name, after, closed := strings.Cut(reference, ";")
		if !closed || strings.ContainsFunc(strings.TrimPrefix(name, "#"), func(c rune) bool { return c != ':' && !IsNameChar(c) }) {
			name = ""
		}
		replacement, err := replace(len(text)-len(reference)-1, name)
		if err != nil {
			return "", err
		}
		replaced.WriteString(replacement)
		rest = after
	}
}

// character returns what a character reference or a predefined entity stands for, or "".
func character(name string) string {
	switch name {
	case "lt":
		return "<"
	case "gt":
		return ">"
	case "amp":
		return "&"
	case "apos":
		return "'"
	case "quot":
		return `"`
	}
	digits, numeric := strings.CutPrefix(name, "#")
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	if code, err := strconv.ParseUint(digits, base, 31); numeric && err == nil && isCharacter(rune(code)) {
		return string(rune(code))
	}
	return ""
}

// expand replaces the references in the text just taken. In an attribute, tabs
// and line breaks become spaces, unless they are written as character references.
func (r *reader) expand(text string, inAttribute bool) (string, *api.Error) {
	if inAttribute {
		text = flatten(text)
	}
	return replaceReferences(text, func(at int, name string) (string, *api.Error) {
		if c := character(name); c != "" {
			return c, nil
		}
		replacement, err := r.entityAt(r.at-len(text)+at, name)
		if inAttribute {
			replacement = flatten(replacement)
		}
		return replacement, err
	})
}

func flatten(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\n", " "), "\t", " ")
}

// entityAt returns the text for a reference in the document.
func (r *reader) entityAt(offset int, name string) (string, *api.Error) {
	shown := textutil.Excerpt(name)
	switch {
	case name == "":
		return "", r.malformed(offset, "& starts no reference here; write it as &amp;")
	case name[0] == '#':
		return "", r.malformed(offset, "&%s; is no character that XML allows; if it is half of a UTF-16 pair, refer to the whole character", shown)
	case r.dtd == nil:
		return "", r.malformed(offset, "the entity &%s; is not declared", shown)
	case r.dtd.entities[name] == nil:
		return "", r.fault(api.SyntaxError, offset, "the entity &%s; is not declared in the document, and no external DTD or parameter entity is ever loaded", shown)
	}
	text, err := r.dtd.use(name, 0)
	switch {
	case r.dtd.room < 0:
		return "", r.fault(err.Code, offset, "&%s; %s", shown, err.Message)
	case err != nil:
		return "", r.fault(err.Code, offset, "the entity &%s; %s", shown, err.Message)
	}
	return text, nil
}

// use returns an entity's text, and charges for it. An error's message lacks its subject and place.
func (d *dtd) use(name string, depth int) (string, *api.Error) {
	e := d.entities[name]
	switch {
	case e == nil:
		return "", notPlainText()
	case e.external:
		return "", &api.Error{Code: api.Unsupported, Message: "is external, and external entities are never loaded"}
	case e.expanded:
	case depth >= deepestEntity:
		return "", &api.Error{Code: api.LimitExceeded, Message: fmt.Sprintf("refers to itself, or nests entities more than %d deep", deepestEntity)}
	default:
		text, err := d.expand(e.literal, depth)
		if err != nil {
			return "", err
		}
		e.text, e.expanded = text, true
	}
	d.room -= len(e.text)
	if d.room < 0 {
		return "", &api.Error{Code: api.LimitExceeded, Message: fmt.Sprintf(
			"expands to too much text: entities may add %d times the document's size, or %d bytes", entityFactor, entityAllowance)}
	}
	return e.text, nil
}

// expand takes two passes, as XML replaces character references where an
// entity is declared, and reads the result again where it is used.
func (d *dtd) expand(literal string, depth int) (string, *api.Error) {
	replacement, err := replaceReferences(literal, func(_ int, name string) (string, *api.Error) {
		if name == "" {
			return "", notPlainText()
		}
		if c := character(name); c != "" && name[0] == '#' {
			return c, nil
		}
		return "&" + name + ";", nil
	})
	if err != nil || strings.Contains(replacement, "<") || strings.Contains(replacement, "]]>") {
		return "", notPlainText()
	}
	return replaceReferences(normalizeLineEnds(replacement), func(_ int, name string) (string, *api.Error) {
		if c := character(name); c != "" {
			return c, nil
		}
		return d.use(name, depth+1)
	})
}

func notPlainText() *api.Error {
	return &api.Error{Code: api.Unsupported, Message: "holds markup or an undeclared entity; only entities of plain text are expanded"}
}
