package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// localeMark starts a Type's Collation that is another site's default. No name holds this byte.
const localeMark = "\x00"

// InLocale returns the type under the default collation of the sites with that
// locale. The empty locale stands for several, as those of shards that differ.
func (t Type) InLocale(locale string) Type {
	t.Collation = localeMark + locale
	return t
}

// Locale undoes InLocale. It fails for the client's default collation, and for a named one.
func (t Type) Locale() (locale string, ok bool) { return strings.CutPrefix(t.Collation, localeMark) }

// Textual reports whether the type, or its element, is a built-in one that has a collation.
func (t Type) Textual() bool {
	return t.Name == "text" || t.Name == "varchar" || t.Name == "bpchar" || t.Name == "name"
}

// MayHaveCollation is false for the types that are certain not to have one.
func (t Type) MayHaveCollation() bool { return !t.Enum && !slices.Contains(uncollated, t.Name) }

var uncollated = []string{
	"bool", "int2", "int4", "int8", "numeric", "float4", "float8", "money", "oid", "xid", "tid", "char", "bytea", "bit", "varbit", "uuid",
	"date", "time", "timetz", "timestamp", "timestamptz", "interval", "inet", "cidr", "macaddr", "json", "jsonb", "xml", "tsvector", "tsquery",
	"point", "box", "int4range", "int8range", "numrange", "daterange", "tsrange", "tstzrange",
}

// Locale returns a site's locale, which is the client's unless the scenario says otherwise.
func (n *Network) Locale(site SiteID) string {
	return cmp.Or(n.Sites[site].Locale, n.Sites[n.Client].Locale)
}

// Encoding returns a site's encoding, which is the client's unless the scenario says otherwise.
func (n *Network) Encoding(site SiteID) string {
	return cmp.Or(n.Sites[site].Encoding, n.Sites[n.Client].Encoding, "UTF8")
}

// KeepLocales gives each column the collation that it has at its own site, so
// that no rewrite takes it for the client's. Of copies that differ, the
// client's counts, or else the first.
func (c *Catalog) KeepLocales() {
	client := c.Network.Locale(c.Network.Client)
	for _, table := range c.Tables {
		if slices.Contains(table.Sites, c.Network.Client) {
			continue
		}
		locale := c.Network.Locale(table.Sites[0])
		if table.Fragments != nil && slices.ContainsFunc(table.Sites, func(site SiteID) bool { return c.Network.Locale(site) != locale }) {
			locale = ""
		} else if locale == client {
			continue
		}
		for _, column := range table.Columns {
			if column.Type.Collation == "" && column.Type.MayHaveCollation() {
				column.Type = column.Type.InLocale(locale)
			}
		}
	}
}
