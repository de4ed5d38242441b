package tree

import (
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/textutil"
)

type attribute struct {
	name  Name
	value string
}

func (r *reader) startTag() {
	name := r.qualifiedName("a name that starts with a letter after <; in text, write < as &lt;")
	r.attributes = r.attributes[:0]
	for {
		end := r.at
		r.skipSpace()
		switch {
		case r.accept(">"):
			r.addElement(name)
			return
		case r.accept("/>"):
			r.addElement(name)
			r.close()
			return
		case r.at == end && nameLength(r.rest()) > 0:
			r.malformed(r.at, "attributes need a space between them")
		}
		r.readAttribute(name)
	}
}

func (r *reader) readAttribute(element Name) {
	name := r.qualifiedName("an attribute's name, > or />")
	r.skipSpace()
	r.require("=", "= and a value after the attribute's name")
	r.skipSpace()
	if !isQuoted(r.rest()) {
		r.expected("the attribute's value in straight quotes")
	}
	quote := r.take(1)
	value := r.expand(r.before(quote+"<"), true)
	r.require(quote, "the attribute's closing quote; in a value, write < as &lt;")
	r.attributes = append(r.attributes, attribute{name, r.dtd.normalize(element, name, value)})
}

func (r *reader) addElement(written Name) {
	switch {
	case len(r.open) == 1 && r.hasElement:
		r.malformed(r.start, "<%s> is a second outermost element; wrap them all in one", textutil.Excerpt(written.Local))
	case len(r.open) > r.limits.Nesting:
		r.fail(api.LimitExceeded, r.start, "elements are nested more than %d deep", r.limits.Nesting)
	}
	r.hasElement = true
	opened := openElement{id: ID(len(r.doc.Nodes)), lastChild: None, bindings: len(r.shadowed)}
	r.bind(opened.id)
	r.addChild(Element, r.resolve(written, Element))
	r.open = append(r.open, opened)
	for _, attribute := range r.attributes {
		r.addAttribute(attribute, opened.id)
	}
	r.doc.Nodes[opened.id].Child = ID(len(r.doc.Nodes))
}

func (r *reader) addAttribute(a attribute, element ID) {
	if _, ok := declared(a.name); ok {
		return
	}
	name := r.resolve(a.name, Attribute)
	owner := &r.owner[r.expanded[name]]
	if *owner == element {
		r.malformed(r.start, "<%s> has the attribute %s twice", r.written(element), textutil.Excerpt(a.name.Local))
	}
	*owner = element
	r.setAside(r.add(Attribute, name), a.value)
}

func (r *reader) endTag() {
	closing := r.qualifiedName("an element's name after </")
	r.skipSpace()
	r.require(">", "> after the name in a closing tag")
	id := r.innermost().id
	if id == Root {
		r.malformed(r.start, "</%s> closes no element", textutil.Excerpt(closing.String()))
	}
	if name := r.doc.Name(id); name.Prefix != closing.Prefix || name.Local != closing.Local {
		r.malformed(r.start, "</%s> does not close <%s> of line %d", textutil.Excerpt(closing.String()), r.written(id), r.doc.Nodes[id].Line)
	}
	r.close()
}
