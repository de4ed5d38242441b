package tree

import (
	"encoding/xml"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/textutil"
)

// longestSpace is in bytes. A namespace is hashed again for each name in it.
const longestSpace = 2048

// names numbers a document's names, and knows the namespaces in force.
type names struct {
	numbers map[Name]int32
	// expanded maps a name's number to that of its form without a prefix.
	expanded []int32
	// owner is the last element that had an attribute of each name.
	owner     []ID
	nameBytes int64

	inForce  map[string]binding
	shadowed []binding
}

type binding struct {
	prefix, space string
	// element made the declaration.
	element ID
}

func (r *reader) startNames() {
	r.doc.Prefixes, r.doc.spaces, r.doc.spacesOf = map[string]string{}, map[string]int{}, map[string][]string{}
	r.numbers, r.inForce = map[Name]int32{}, map[string]binding{"xml": {space: XMLSpace}}
	r.intern(Name{})
}

func (r *reader) intern(name Name) int32 {
	if number, ok := r.numbers[name]; ok {
		return number
	}
	d := r.doc
	expanded := int32(len(d.names))
	if name.Prefix != "" {
		expanded = r.intern(Name{Local: name.Local, Space: name.Space})
	} else {
		d.spacesOf[name.Local] = append(d.spacesOf[name.Local], name.Space)
	}
	if d.spaces[name.Space] == 0 {
		d.spaces[name.Space] = len(d.spaces) + 1
	}
	number := int32(len(d.names))
	r.numbers[name], d.names = number, append(d.names, name)
	r.expanded, r.owner = append(r.expanded, expanded), append(r.owner, None)
	r.nameBytes += name.bytes()
	return number
}

// resolve finds a name's namespace. The default one is for elements only.
func (r *reader) resolve(written xml.Name, kind Kind) (int32, error) {
	name := Name{Prefix: written.Space, Local: written.Local}
	if name.Prefix != "" || kind == Element {
		name.Space = r.inForce[name.Prefix].space
	}
	if name.Prefix != "" && name.Space == "" {
		return 0, r.malformed("the prefix of %s is not declared by an xmlns:%s attribute", textutil.Excerpt(name.String()), textutil.Excerpt(name.Prefix))
	}
	return r.intern(name), nil
}

// declared returns the prefix that an attribute declares, if it is a declaration.
func declared(name xml.Name) (prefix string, ok bool) {
	if name.Space == "xmlns" {
		return name.Local, true
	}
	return "", name == xml.Name{Local: "xmlns"}
}

func (r *reader) bind(attributes []xml.Attr, element ID) error {
	for _, attribute := range attributes {
		prefix, ok := declared(attribute.Name)
		if !ok {
			continue
		}
		if len(attribute.Value) > longestSpace {
			return r.fault(api.LimitExceeded, r.start, "a namespace's URI is longer than %d bytes", longestSpace)
		}
		outer := r.inForce[prefix]
		if outer.element == element {
			return r.malformed("a namespace is declared twice in one tag")
		}
		outer.prefix = prefix
		r.shadowed = append(r.shadowed, outer)
		r.inForce[prefix] = binding{space: attribute.Value, element: element}
		if r.doc.Prefixes[prefix] == "" && attribute.Value != "" {
			r.doc.Prefixes[prefix] = attribute.Value
		}
	}
	return nil
}

func (r *reader) unbind(keep int) {
	for _, outer := range slices.Backward(r.shadowed[keep:]) {
		r.inForce[outer.prefix] = outer
	}
	r.shadowed = r.shadowed[:keep]
}

func (r *reader) startElement(tag xml.StartElement) error {
	switch {
	case len(r.open) == 1 && r.hasElement:
		return r.malformed("<%s> is a second outermost element; wrap them all in one", textutil.Excerpt(tag.Name.Local))
	case len(r.open) > r.limits.Nesting:
		return r.fault(api.LimitExceeded, r.start, "elements are nested more than %d deep", r.limits.Nesting)
	}
	r.hasElement = true
	attributes, err := r.normalized(tag.Attr)
	if err != nil {
		return err
	}
	opened := openElement{id: ID(len(r.doc.Nodes)), lastChild: None, bindings: len(r.shadowed)}
	if err := r.bind(attributes, opened.id); err != nil {
		return err
	}
	name, err := r.resolve(tag.Name, Element)
	if err != nil {
		return err
	}
	r.addChild(Element, name)
	r.open = append(r.open, opened)
	for _, attribute := range attributes {
		if err := r.attribute(attribute, opened.id); err != nil {
			return err
		}
	}
	r.doc.Nodes[opened.id].Child = ID(len(r.doc.Nodes))
	return nil
}

func (r *reader) attribute(attribute xml.Attr, element ID) error {
	if _, ok := declared(attribute.Name); ok {
		return nil
	}
	name, err := r.resolve(attribute.Name, Attribute)
	if err != nil {
		return err
	}
	owner := &r.owner[r.expanded[name]]
	if *owner == element {
		return r.malformed("<%s> has the attribute %s twice", r.written(element), textutil.Excerpt(attribute.Name.Local))
	}
	*owner = element
	r.setAside(r.add(Attribute, name), attribute.Value)
	return nil
}

// normalized turns the tabs and line breaks in attribute values into spaces, as
// XML requires. Those written as character references stay, and only the raw tag
// tells the two apart, so such a tag is read again.
func (r *reader) normalized(attributes []xml.Attr) ([]xml.Attr, error) {
	rest := r.raw()
	for range len(attributes) - 1 {
		opening := strings.IndexAny(rest, `"'`)
		_, rest, _ = strings.Cut(rest[opening+1:], rest[opening:opening+1])
		if !strings.Contains(whitespace, rest[:1]) {
			return nil, r.fault(api.SyntaxError, r.start+len(r.raw())-len(rest), "malformed XML: attributes need a space between them")
		}
	}
	if !slices.ContainsFunc(attributes, func(a xml.Attr) bool { return strings.ContainsAny(a.Value, "\t\n") }) {
		return attributes, nil
	}
	again := xml.NewDecoder(strings.NewReader(flatten(r.raw())))
	if r.entities != nil {
		again.Entity = r.entities.flat
	}
	token, err := again.RawToken()
	if tag, ok := token.(xml.StartElement); ok {
		return tag.Attr, nil
	}
	return nil, r.explain(err)
}

func flatten(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\n", " "), "\t", " ")
}

func (r *reader) endElement(tag xml.EndElement) error {
	id, closing := r.innermost().id, Name{Prefix: tag.Name.Space, Local: tag.Name.Local}
	if id == Root {
		return r.malformed("</%s> closes no element", textutil.Excerpt(closing.String()))
	}
	if name := r.doc.Name(id); name.Prefix != closing.Prefix || name.Local != closing.Local {
		return r.malformed("</%s> does not close <%s> of line %d", textutil.Excerpt(closing.String()), r.written(id), r.doc.Nodes[id].Line)
	}
	r.close()
	return nil
}
