package tree

import (
	"slices"
	"strings"
)

// dtd is what a DOCTYPE declares in the document itself.
type dtd struct {
	entities map[string]*entity
	// room is how many more bytes the entities may add.
	room int
	// types holds the types of attributes, by the names of the element and the attribute.
	types       map[[2]string]string
	hasDefaults bool
}

// doctype cuts each declaration into words, and checks no more than that brackets and quotes close.
func (r *reader) doctype() {
	r.dtd = &dtd{
		entities: map[string]*entity{}, types: map[[2]string]string{},
		room: min(max(entityAllowance, entityFactor*len(r.source)), r.limits.DataBytes),
	}
	var words []string
	for depth := 1; depth > 0; {
		r.skipSpace()
		switch start := r.at; {
		case r.rest() == "":
			r.unfinished()
		case r.accept("<!--"):
			r.through("-->")
		case r.accept("<?"):
			r.through("?>")
		case r.accept("<"):
			depth, words = depth+1, nil
		case r.accept(">"):
			r.dtd.declare(words)
			depth, words = depth-1, nil
		case isQuoted(r.rest()):
			r.through(r.take(1))
			words = append(words, r.source[start:r.at])
		default:
			words = append(words, strings.TrimPrefix(r.before(whitespace+`<>"'`), "!"))
		}
	}
	if r.dtd.hasDefaults {
		r.doc.Warnings = append(r.doc.Warnings, "the DOCTYPE gives attributes default values, which are not applied")
	}
}

func isQuoted(text string) bool { return strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'") }

// declare keeps the first declaration of each entity and attribute, and no parameter entity.
func (d *dtd) declare(words []string) {
	if len(words) < 3 {
		return
	}
	switch keyword, name, value := words[0], words[1], words[2]; {
	case keyword == "ATTLIST":
		d.declareAttributes(name, words[2:])
	case keyword != "ENTITY" || name == "%" || d.entities[name] != nil:
	case isQuoted(value):
		d.entities[name] = &entity{literal: value[1 : len(value)-1]}
	default:
		d.entities[name] = &entity{external: true}
	}
}

// declareAttributes reads definitions that each start with a name and a type, and end with a default.
func (d *dtd) declareAttributes(element string, words []string) {
	d.hasDefaults = d.hasDefaults || slices.ContainsFunc(words, isQuoted)
	for {
		last := slices.IndexFunc(words, func(word string) bool { return word == "#REQUIRED" || word == "#IMPLIED" || isQuoted(word) })
		if last < 2 {
			return
		}
		if key := [2]string{element, words[0]}; d.types[key] == "" {
			d.types[key] = words[1]
		}
		words = words[last+1:]
	}
}

// normalize trims and collapses the spaces in an attribute of any declared type but CDATA.
func (d *dtd) normalize(element, attribute Name, value string) string {
	if d == nil || !strings.Contains(value, " ") {
		return value
	}
	if declared := d.types[[2]string{element.String(), attribute.String()}]; declared == "" || declared == "CDATA" {
		return value
	}
	return strings.Join(strings.FieldsFunc(value, func(c rune) bool { return c == ' ' }), " ")
}
