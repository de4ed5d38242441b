package catalog

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/base/bitset"
)

// Object is one definition of a type, function, operator or collation, with the sites that have it.
type Object struct {
	// Kind and Lossy are as in api.Object.
	Kind  string
	Name  Name
	Sites bitset.Set[SiteID]
	Lossy bool
}

// Objects are in the order of Sort.
type Objects []*Object

// Sort orders the objects by their bare names. Those of one name keep their order.
func (all Objects) Sort() {
	slices.SortStableFunc(all, func(a, b *Object) int { return strings.Compare(a.Name.Object, b.Name.Object) })
}

// Called returns the objects of a kind that have a bare name.
func (all Objects) Called(kind, name string) (found []*Object) {
	i, _ := slices.BinarySearchFunc(all, name, func(o *Object, name string) int { return strings.Compare(o.Name.Object, name) })
	for ; i < len(all) && all[i].Name.Object == name; i++ {
		if all[i].Kind == kind {
			found = append(found, all[i])
		}
	}
	return found
}

// Meant returns the object that a query means by a name: the client's, or else the first. It is nil if every site will do.
func (n *Network) Meant(kind string, name Name) *Object {
	found := slices.DeleteFunc(n.Objects.Called(kind, name.Object), func(o *Object) bool {
		return o.Name.Schema != name.Schema && o.Name.Schema != "" && name.Schema != ""
	})
	if slices.ContainsFunc(found, func(o *Object) bool { return o.Name == name }) {
		found = slices.DeleteFunc(found, func(o *Object) bool { return o.Name != name })
	}
	if len(found) == 0 {
		return nil
	}
	return found[max(0, slices.IndexFunc(found, func(o *Object) bool { return o.Sites.Has(n.Client) }))]
}
