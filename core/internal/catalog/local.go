package catalog

import (
	"cmp"
	"slices"
)

type localKey struct {
	table *Table
	site  SiteID
}

// Local returns what one of a table's sites has of it, as a table of its own: a copy,
// or some fragments. No foreign key or join index refers to it, as it may lack rows.
func (c *Catalog) Local(t *Table, site SiteID) *Table {
	if len(t.Sites) <= 1 {
		return t
	}
	local, _ := c.locals.LoadOrStore(localKey{t, site}, t.onlyAt(site, c.Network.Sites[site].Name))
	return local.(*Table)
}

func (t *Table) onlyAt(site SiteID, name string) *Table {
	local := *t
	local.Sites, local.Columns, local.Fragments, local.LocalTo = []SiteID{site}, slices.Clip(t.Columns), nil, name
	if len(t.Fragments) > 0 {
		local.Rows = 0
	}
	for _, f := range t.Fragments {
		if slices.Contains(f.Sites, site) {
			own := *f
			own.Sites = local.Sites
			local.Fragments, local.Rows = append(local.Fragments, &own), local.Rows+f.Rows
		}
	}
	return &local
}

// FullName returns the name by which a query reads just this table.
func (t *Table) FullName() Name { return t.Name.At(cmp.Or(t.LocalTo, t.Name.Site)) }

// Replicated reports whether any of the table's rows are at several sites.
func (t *Table) Replicated() bool {
	return len(t.Fragments) == 0 && len(t.Sites) > 1 || slices.ContainsFunc(t.Fragments, func(f *Fragment) bool { return len(f.Sites) > 1 })
}

// AlwaysMatches reports whether one of the table's foreign keys holds whichever copies are read.
// Between copies that lag, a row may lack its parent.
func (t *Table) AlwaysMatches(key ForeignKey) bool {
	return !t.Replicated() && t.LocalTo == "" && !key.Parent.Replicated()
}
