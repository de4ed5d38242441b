package catalog

import "slices"

// WholeAt reports whether a site holds all of the table's rows.
func (t *Table) WholeAt(site SiteID) bool {
	return slices.Contains(t.Sites, site) && !slices.ContainsFunc(t.Fragments, func(f *Fragment) bool { return !slices.Contains(f.Sites, site) })
}

// SitesWith returns the sites that hold all the rows of both tables.
func (t *Table) SitesWith(other *Table) []SiteID {
	return slices.DeleteFunc(slices.Clone(t.Sites), func(site SiteID) bool { return !t.WholeAt(site) || !other.WholeAt(site) })
}

// StayInOf returns the only sites that the values of one of the table's columns may reach, or none for all.
func (t *Table) StayInOf(column *Column) []SiteID {
	if len(t.StayIn) == 0 {
		return column.StayIn
	}
	return slices.DeleteFunc(slices.Clone(t.StayIn), func(site SiteID) bool { return !allows(column.StayIn, site) })
}

// MayReach reports whether the values of one of the table's columns may reach a site.
func (t *Table) MayReach(column *Column, site SiteID) bool {
	return allows(t.StayIn, site) && allows(column.StayIn, site)
}

func allows(stayIn []SiteID, site SiteID) bool {
	return len(stayIn) == 0 || slices.Contains(stayIn, site)
}
