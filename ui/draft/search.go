package draft

import "github.com/planfront/planfront/core/api"

// ChangeSearch edits the search's settings in Setup.
func (d *Draft) ChangeSearch(change func(*api.Search)) {
	d.changeSetup(func(s *api.Scenario) { change(&s.Search) })
}

// SameTables reports whether two drafts differ only in what they ask of their tables.
func (d Draft) SameTables(other Draft) bool {
	if d.Schema != other.Schema {
		return false
	}
	// An import's Setup takes long to decode, and no search's settings fill this much.
	const longestSearch = 1000
	if difference := len(d.Setup) - len(other.Setup); d.Setup != other.Setup && max(difference, -difference) < longestSearch {
		forget := func(search *api.Search) { *search = api.Search{} }
		d.ChangeSearch(forget)
		other.ChangeSearch(forget)
	}
	return d.Setup == other.Setup
}
