package xpath

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/textutil"
	"github.com/planfront/planfront/core/internal/xpath/syntax"
	"github.com/planfront/planfront/core/internal/xpath/tree"
)

// defaultPrefix names the document's default namespace, as in XMLStarlet.
const defaultPrefix = "_"

// namespaces gives the prefixes in queries their meaning.
type namespaces struct {
	doc  *tree.Document
	uris map[string]string
	// forLibrary binds a prefix for each namespace that a query has named. The
	// library would match a name without one in any default namespace.
	forLibrary map[string]string
	// explained holds the names that missed has had to look into.
	explained map[string]bool
}

func newNamespaces(doc *tree.Document, given []api.Namespace) *namespaces {
	n := &namespaces{doc: doc, uris: maps.Clone(doc.Prefixes), explained: map[string]bool{}, forLibrary: map[string]string{libraryPrefix(0): "\x00"}}
	if uri := n.uris[""]; uri != "" && n.uris[defaultPrefix] == "" {
		n.uris[defaultPrefix] = uri
	}
	n.uris[""], n.uris["xml"] = "", tree.XMLSpace
	for _, namespace := range given {
		n.uris[namespace.Prefix] = namespace.URI
	}
	return n
}

func libraryPrefix(space int) string { return "n" + strconv.Itoa(space) }

func (n *namespaces) space(uri string) syntax.Space {
	return syntax.Space{URI: uri, Number: n.doc.Space(uri)}
}

func (n *namespaces) Lookup(prefix string) (syntax.Space, bool) {
	uri, known := n.uris[prefix]
	return n.space(uri), known
}

func (n *namespaces) None() syntax.Space { return n.space("") }

func (n *namespaces) Prefixes() []string { return slices.Sorted(maps.Keys(n.uris)) }

// missed explains the commonest surprise in XPath: a name without a prefix
// matches no element of a default namespace. It explains each name once.
func (n *namespaces) missed(test syntax.Test) string {
	spaces := n.doc.SpacesOf(test.Local)
	if len(spaces) == 0 || spaces[0] == "" || n.explained[test.Local] {
		return ""
	}
	if n.explained[test.Local] = true; slices.Contains(spaces, test.Space.URI) {
		return ""
	}
	name := textutil.Excerpt(test.Local)
	warning := fmt.Sprintf("%s matches nothing, because the document has that name in the namespace %.200q: ", name, spaces[0])
	for _, prefix := range n.Prefixes() {
		if n.uris[prefix] == spaces[0] {
			return warning + "write " + prefix + ":" + name
		}
	}
	return warning + "give that namespace a prefix"
}
