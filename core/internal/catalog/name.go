package catalog

import (
	"cmp"

	"github.com/planfront/planfront/core/internal/base/quote"
)

// DefaultSchema holds the objects whose names have no schema.
const DefaultSchema = "public"

// LongestName is the bytes at which PostgreSQL cuts an identifier.
const LongestName = 63

// Name identifies a table, view or function. Its parts are case-sensitive and unquoted.
type Name struct {
	// Site tells a table or view from other sites' of the same name. It is empty for most.
	Site string
	// Schema is empty when the name was declared without one.
	Schema string
	Object string
}

// String returns the name as a scenario's "tables" would give it.
func (n Name) String() string {
	switch {
	case n.Site != "":
		return quote.Path(n.Site, n.Qualified().Schema, n.Object)
	case n.Schema == "" || n.Schema == DefaultSchema:
		return n.Object
	}
	return n.Schema + "." + n.Object
}

// Qualified returns the name with its schema spelled out, fit to be a map's key.
func (n Name) Qualified() Name { return n.In(cmp.Or(n.Schema, DefaultSchema)) }

// In returns the name with another schema.
func (n Name) In(schema string) Name {
	n.Schema = schema
	return n
}

// At returns the name with another site, or with none.
func (n Name) At(site string) Name {
	n.Site = site
	return n
}

// Sibling returns the name of another object in the same schema.
func (n Name) Sibling(object string) Name {
	n.Object = object
	return n
}

// Is reports whether the names denote the same object.
func (n Name) Is(other Name) bool { return n.Qualified() == other.Qualified() }
