package tree

import (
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
func replaceReferences(text string, replace func(at int, name string) string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	var replaced strings.Builder
	for rest := text; ; {
		plain, reference, found := strings.Cut(rest, "&")
		replaced.WriteString(plain)
		if !found {
			return replaced.String()
		}
		name, after, closed := strings.Cut(reference, ";")
		if !closed || strings.ContainsFunc(strings.TrimPrefix(name, "#"), func(c rune) bool { return c != ':' && !IsNameChar(c) }) {
			name = ""
		}
		replaced.WriteString(replace(len(text)-len(reference)-1, name))
		rest = after
	}
}

var predefined = map[string]string{"lt": "<", "gt": ">", "amp": "&", "apos": "'", "quot": `"`}

// character returns what a character reference or a predefined entity stands for, or "".
func character(name string) string {
	digits, numeric := strings.CutPrefix(name, "#")
	if !numeric {
		return predefined[name]
	}
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	if code, err := strconv.ParseUint(digits, base, 31); err == nil && isCharacter(rune(code)) {
		return string(rune(code))
	}
	return ""
}

// expand replaces the references in the text just taken. In an attribute, tabs
// and line breaks become spaces, unless they are written as character references.
func (r *reader) expand(text string, inAttribute bool) string {
	if inAttribute {
		text = flatten(text)
	}
	return replaceReferences(text, func(at int, name string) string {
		if c := character(name); c != "" {
			return c
		}
		replacement := r.entityAt(r.at-len(text)+at, name)
		if inAttribute {
			replacement = flatten(replacement)
		}
		return replacement
	})
}

func flatten(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\n", " "), "\t", " ")
}

// entityAt returns the text for a reference in the document.
func (r *reader) entityAt(offset int, name string) string {
	shown := textutil.Excerpt(name)
	switch {
	case name == "":
		r.malformed(offset, "& starts no reference here; write it as &amp;")
	case name[0] == '#':
		r.malformed(offset, "&%s; is no character that XML allows; if it is half of a UTF-16 pair, refer to the whole character", shown)
	case r.dtd == nil:
		r.malformed(offset, "the entity &%s; is not declared", shown)
	case r.dtd.entities[name] == nil:
		r.fail(api.SyntaxError, offset, "the entity &%s; is not declared in the document, and no external DTD or parameter entity is ever loaded", shown)
	}
	return reference{r, offset, shown}.use(name, 0)
}

// reference is one in the document. It takes the blame for a fault in any entity that it leads to.
type reference struct {
	*reader
	offset int
	shown  string
}

// use returns an entity's text, and charges for it.
func (r reference) use(name string, depth int) string {
	e := r.dtd.entities[name]
	switch {
	case e == nil:
		r.notPlainText()
	case e.external:
		r.fail(api.Unsupported, r.offset, "the entity &%s; is external, and external entities are never loaded", r.shown)
	case e.expanded:
	case depth >= deepestEntity:
		r.fail(api.LimitExceeded, r.offset, "the entity &%s; refers to itself, or nests entities more than %d deep", r.shown, deepestEntity)
	default:
		e.text, e.expanded = r.expandLiteral(e.literal, depth), true
	}
	r.dtd.room -= len(e.text)
	if r.dtd.room < 0 {
		const format = "&%s; expands to too much text: entities may add %d times the document's size, or %d bytes"
		r.fail(api.LimitExceeded, r.offset, format, r.shown, entityFactor, entityAllowance)
	}
	return e.text
}

// expandLiteral takes two passes, as XML replaces character references where an
// entity is declared, and reads the result again where it is used.
func (r reference) expandLiteral(literal string, depth int) string {
	replacement := replaceReferences(literal, func(_ int, name string) string {
		if name == "" {
			r.notPlainText()
		}
		if c := character(name); c != "" && name[0] == '#' {
			return c
		}
		return "&" + name + ";"
	})
	if strings.Contains(replacement, "<") || strings.Contains(replacement, "]]>") {
		r.notPlainText()
	}
	return replaceReferences(normalizeLineEnds(replacement), func(_ int, name string) string {
		if c := character(name); c != "" {
			return c
		}
		return r.use(name, depth+1)
	})
}

func (r reference) notPlainText() {
	r.fail(api.Unsupported, r.offset, "the entity &%s; holds markup or an undeclared entity; only entities of plain text are expanded", r.shown)
}
