package tree

import (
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
	// Copies keep the document from holding on to its source.
	name.Prefix, name.Local = strings.Clone(name.Prefix), strings.Clone(name.Local)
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
func (r *reader) resolve(name Name, kind Kind) int32 {
	if name.Prefix != "" || kind == Element {
		name.Space = r.inForce[name.Prefix].space
	}
	if name.Prefix != "" && name.Space == "" {
		r.malformed(r.start, "the prefix of %s is not declared by an xmlns:%s attribute", textutil.Excerpt(name.String()), textutil.Excerpt(name.Prefix))
	}
	return r.intern(name)
}

// declared returns the prefix that an attribute declares, if it is a declaration.
func declared(name Name) (prefix string, ok bool) {
	if name.Prefix == "xmlns" {
		return name.Local, true
	}
	return "", name == Name{Local: "xmlns"}
}

func (r *reader) bind(element ID) {
	for _, attribute := range r.attributes {
		prefix, ok := declared(attribute.name)
		if !ok {
			continue
		}
		if len(attribute.value) > longestSpace {
			r.fail(api.LimitExceeded, r.start, "a namespace's URI is longer than %d bytes", longestSpace)
		}
		outer := r.inForce[prefix]
		if outer.element == element {
			r.malformed(r.start, "a namespace is declared twice in one tag")
		}
		outer.prefix = prefix
		r.shadowed = append(r.shadowed, outer)
		space := strings.Clone(attribute.value)
		r.inForce[prefix] = binding{space: space, element: element}
		if r.doc.Prefixes[prefix] == "" && space != "" {
			r.doc.Prefixes[strings.Clone(prefix)] = space
		}
	}
}

func (r *reader) unbind(keep int) {
	for _, outer := range slices.Backward(r.shadowed[keep:]) {
		r.inForce[outer.prefix] = outer
	}
	r.shadowed = r.shadowed[:keep]
}
