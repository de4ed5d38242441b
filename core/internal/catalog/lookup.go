package catalog

import (
	"cmp"
	"strings"
)

// Table returns the table that a query means by name, or nil.
func (c *Catalog) Table(name Name) *Table {
	return find(c.Tables, name, func(t *Table) (Name, bool) { return t.Name, t.LooseNames })
}

// View returns the view that a query means by name, or nil.
func (c *Catalog) View(name Name) *View {
	return find(c.Views, name, func(v *View) (Name, bool) { return v.Name, false })
}

// Function returns the declared function that a query means by name, or nil.
func (c *Catalog) Function(name Name) *Function {
	return find(c.Functions, name, func(f *Function) (Name, bool) { return f.Name, false })
}

// Is reports whether the names denote the same object.
func (n Name) Is(other Name) bool {
	return n.Object == other.Object && cmp.Or(n.Schema, DefaultSchema) == cmp.Or(other.Schema, DefaultSchema)
}

// find prefers the exact name. Since the search path is unknown, an unqualified
// name may also mean an object of another schema, if only one has that name.
func find[T comparable](objects []T, name Name, nameOf func(T) (declared Name, loose bool)) T {
	var near, none T
	candidates := 0
	for _, object := range objects {
		declared, loose := nameOf(object)
		if declared.Is(name) {
			return object
		}
		same := func(a, b string) bool { return a == b || loose && strings.EqualFold(a, b) }
		if same(declared.Object, name.Object) && (name.Schema == "" || same(cmp.Or(declared.Schema, DefaultSchema), name.Schema)) {
			near = object
			candidates++
		}
	}
	if candidates > 1 {
		return none
	}
	return near
}
