package tree

import (
	"encoding/xml"
	"fmt"
	"iter"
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

// entities are those that a DOCTYPE declares in the document itself.
type entities struct {
	declared map[string]*entity
	// text and flat hold the usable ones for the tokenizer; flat is for attribute values.
	text, flat map[string]string
	// room is how many more bytes may be expanded.
	room int
}

type entity struct {
	literal string
	// A refused entity has a code and a reason.
	code   api.Code
	reason string
}

func (r *reader) doctype(directive string) error {
	if !strings.HasPrefix(directive, "DOCTYPE") || r.hasElement || r.entities != nil {
		return r.malformed("<!%s> is not allowed here", textutil.Excerpt(directive))
	}
	r.entities = &entities{
		declared: map[string]*entity{}, text: map[string]string{}, flat: map[string]string{},
		room: min(max(entityAllowance, entityFactor*len(r.source)), r.limits.DataBytes),
	}
	hasDefaults := false
	for words := range declarations(directive) {
		switch words[0] {
		case "ENTITY":
			r.entities.declare(words[1:])
		case "ATTLIST":
			hasDefaults = hasDefaults || strings.ContainsAny(strings.Join(words, ""), `"'`)
		}
	}
	if hasDefaults {
		r.doc.Warnings = append(r.doc.Warnings, "the DOCTYPE gives attributes default values, which are not applied")
	}
	r.decoder.Entity = r.entities.text
	return r.expandUses()
}

// expandUses expands the entities that the rest of the document uses. It counts
// every use before the tokenizer copies any, so many uses cannot blow up either.
func (r *reader) expandUses() error {
	e, body := r.entities, int(r.decoder.InputOffset())
	for at, name := range references(r.source[body:]) {
		if e.declared[name] == nil {
			continue
		}
		e.expand(name, 0)
		if e.room -= len(e.text[name]); e.room < 0 {
			return r.fault(api.LimitExceeded, body+at, "&%s; expands to too much text: entities may add %d times the document's size, or %d bytes",
				textutil.Excerpt(name), entityFactor, entityAllowance)
		}
	}
	return nil
}

// declarations yields the words of each <!...> in a DOCTYPE. A quoted word keeps its quotes.
func declarations(rest string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		var words []string
		for rest != "" {
			length := strings.IndexAny(rest, whitespace+`<>"'`)
			switch {
			case length < 0:
				return
			case length > 0:
				words = append(words, strings.TrimPrefix(rest[:length], "!"))
			case rest[0] == '"' || rest[0] == '\'':
				length = strings.IndexByte(rest[1:], rest[0]) + 2
				words = append(words, rest[:length])
			case rest[0] == '>' && len(words) > 0 && !yield(words):
				return
			case rest[0] == '<' || rest[0] == '>':
				words = nil
			}
			rest = rest[max(length, 1):]
		}
	}
}

// declare keeps the first declaration of a name, and no parameter entity.
func (e *entities) declare(words []string) {
	if len(words) < 2 || words[0] == "%" || e.declared[words[0]] != nil {
		return
	}
	declared := &entity{code: api.Unsupported, reason: "is external, and external entities are never loaded"}
	if value := words[1]; len(value) > 1 && (value[0] == '"' || value[0] == '\'') {
		declared = &entity{literal: value[1 : len(value)-1]}
	}
	e.declared[words[0]] = declared
}

// references yields the offset and the name of each &name; in text.
func references(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		at := 0
		for piece := range strings.SplitSeq(text, "&") {
			if name, _, closed := strings.Cut(piece, ";"); at > 0 && closed && !yield(at-1, name) {
				return
			}
			at += len(piece) + 1
		}
	}
}

// expand puts an entity's text into e.text, or else notes why it is refused.
func (e *entities) expand(name string, depth int) {
	this := e.declared[name]
	if _, done := e.text[name]; done || this.code != "" {
		return
	}
	// The refusal stands while its parts are expanded, which ends any cycle.
	this.code, this.reason = api.LimitExceeded, fmt.Sprintf("refers to itself, or nests entities more than %d deep", deepestEntity)
	if depth >= deepestEntity {
		return
	}
	replacement := replaceCharacters(this.literal)
	for _, inner := range references(replacement) {
		part := e.declared[inner]
		if part == nil {
			continue
		}
		if e.expand(inner, depth+1); part.code != "" {
			this.code, this.reason = part.code, part.reason
			return
		}
		if e.room -= len(e.text[inner]); e.room < 0 {
			return
		}
	}
	text, ok := decodeText(replacement, e.text)
	if !ok {
		this.code, this.reason = api.Unsupported, "holds markup or an undeclared entity; only entities of plain text are expanded"
		return
	}
	e.text[name], e.flat[name], this.code = text, flatten(text), ""
}

// replaceCharacters replaces character references, which XML does when it reads a declaration.
func replaceCharacters(literal string) string {
	var replaced strings.Builder
	done := 0
	for at, name := range references(literal) {
		if !strings.HasPrefix(name, "#") {
			continue
		}
		if character, ok := decodeText("&"+name+";", nil); ok {
			replaced.WriteString(literal[done:at] + character)
			done = at + len(name) + len("&;")
		}
	}
	return replaced.String() + literal[done:]
}

// decodeText replaces the references in text that holds no markup.
func decodeText(text string, known map[string]string) (string, bool) {
	if strings.Contains(text, "<") {
		return "", false
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Entity = known
	token, _ := decoder.RawToken() // an error leaves no token
	data, ok := token.(xml.CharData)
	return string(data), ok || text == ""
}

// refusal says why the tokenizer could not replace a reference. The receiver is nil without a DOCTYPE.
func (e *entities) refusal(reference string) (api.Code, string) {
	name, closed := strings.CutSuffix(reference[1:], ";")
	reference = textutil.Excerpt(reference)
	switch {
	case !closed || name == "":
		return api.SyntaxError, "malformed XML: & starts no reference here; write it as &amp;"
	case name[0] == '#':
		return api.SyntaxError, "malformed XML: " + reference + " is no character"
	case e == nil:
		return api.SyntaxError, "malformed XML: the entity " + reference + " is not declared"
	case e.declared[name] == nil:
		return api.SyntaxError, "the entity " + reference + " is not declared in the document, and no external DTD or parameter entity is ever loaded"
	}
	return e.declared[name].code, "the entity " + reference + " " + e.declared[name].reason
}
