package draft

import "github.com/planfront/planfront/core/api"

// ChangeSearch edits the search's settings in Setup.
func (d *Draft) ChangeSearch(change func(*api.Search)) {
	d.changeSetup(func(s *api.Scenario) { change(&s.Search) })
}

// SameTables reports whether two drafts differ only in where their tables are, and in what they ask of them.
func (d Draft) SameTables(other Draft) bool {
	if d.Schema != other.Schema {
		return false
	}
	// An import's Setup takes long to decode, and no network that the forms make fills this much.
	const longestNetwork = 20_000
	if difference := len(d.Setup) - len(other.Setup); d.Setup != other.Setup && max(difference, -difference) < longestNetwork {
		d.changeSetup(keepOnlyTables)
		other.changeSetup(keepOnlyTables)
	}
	return d.Setup == other.Setup
}

func keepOnlyTables(s *api.Scenario) {
	*s = api.Scenario{Tables: s.Tables}
	for i := range s.Tables {
		for _, sites := range append(replicaLists(&s.Tables[i]), reachLists(&s.Tables[i])...) {
			*sites = nil
		}
	}
}
