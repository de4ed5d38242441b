package tree

import (
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/textutil"
)

type attribute struct {
	name  Name
	value string
}

func (r *reader) startTag() *api.Error {
	name, err := r.qualifiedName("a name that starts with a letter after <; in text, write < as &lt;")
	if err != nil {
		return err
	}
	r.attributes = r.attributes[:0]
	for {
		end := r.at
		r.skipSpace()
		switch {
		case r.accept(">"):
			return r.addElement(name)
		case r.accept("/>"):
			if err := r.addElement(name); err != nil {
				return err
			}
			r.close()
			return nil
		case r.at == end && nameLength(r.rest()) > 0:
			return r.malformed(r.at, "attributes need a space between them")
		}
		if err := r.readAttribute(name); err != nil {
			return err
		}
	}
}

func (r *reader) readAttribute(element Name) *api.Error {
	name, err := r.qualifiedName("an attribute's name, > or />")
	if err != nil {
		return err
	}
	r.skipSpace()
	if !r.accept("=") {
		return r.expected("= and a value after the attribute's name")
	}
	r.skipSpace()
	if !isQuoted(r.rest()) {
		return r.expected("the attribute's value in straight quotes")
	}
	quote := r.take(1)
	value, err := r.expand(r.before(quote+"<"), true)
	if err != nil {
		return err
	}
	if !r.accept(quote) {
		return r.expected("the attribute's closing quote; in a value, write < as &lt;")
	}
	r.attributes = append(r.attributes, attribute{name, r.dtd.normalize(element, name, value)})
	return nil
}

func (r *reader) addElement(written Name) *api.Error {
	switch {
	case len(r.open) == 1 && r.hasElement:
		return r.malformed(r.start, "<%s> is a second outermost element; wrap them all in one", textutil.Excerpt(written.Local))
	case len(r.open) > r.limits.Nesting:
		return r.fault(api.LimitExceeded, r.start, "elements are nested more than %d deep", r.limits.Nesting)
	}
	r.hasElement = true
	opened := openElement{id: ID(len(r.doc.Nodes)), lastChild: None, bindings: len(r.shadowed)}
	if err := r.bind(opened.id); err != nil {
		return err
	}
	name, err := r.resolve(written, Element)
	if err != nil {
		return err
	}
	r.addChild(Element, name)
	r.open = append(r.open, opened)
	for _, attribute := range r.attributes {
		if err := r.addAttribute(attribute, opened.id); err != nil {
			return err
		}
	}
	r.doc.Nodes[opened.id].Child = ID(len(r.doc.Nodes))
	return nil
}

func (r *reader) addAttribute(a attribute, element ID) *api.Error {
	if _, ok := declared(a.name); ok {
		return nil
	}
	name, err := r.resolve(a.name, Attribute)
	if err != nil {
		return err
	}
	owner := &r.owner[r.expanded[name]]
	if *owner == element {
		return r.malformed(r.start, "<%s> has the attribute %s twice", r.written(element), textutil.Excerpt(a.name.Local))
	}
	*owner = element
	r.setAside(r.add(Attribute, name), a.value)
	return nil
}

func (r *reader) endTag() *api.Error {
	closing, err := r.qualifiedName("an element's name after </")
	if err != nil {
		return err
	}
	r.skipSpace()
	if !r.accept(">") {
		return r.expected("> after the name in a closing tag")
	}
	id := r.innermost().id
	if id == Root {
		return r.malformed(r.start, "</%s> closes no element", textutil.Excerpt(closing.String()))
	}
	if name := r.doc.Name(id); name.Prefix != closing.Prefix || name.Local != closing.Local {
		return r.malformed(r.start, "</%s> does not close <%s> of line %d", textutil.Excerpt(closing.String()), r.written(id), r.doc.Nodes[id].Line)
	}
	r.close()
	return nil
}
