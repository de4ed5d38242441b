package draft

import (
	"errors"
	"slices"

	"github.com/planfront/planfront/core/api"
)

// ToggleReplica adds a site to a table's or a fragment's sites, or drops it.
func ToggleReplica(sites *[]string, site string) error {
	switch i := slices.Index(*sites, site); {
	case i < 0:
		*sites = append(*sites, site)
	case len(*sites) == 1:
		return errors.New("the rows need a site: add another one first")
	default:
		*sites = slices.Delete(*sites, i, i+1)
	}
	return nil
}

// ToggleReach lets values reach a site, or stops them. A nil list allows all sites.
func ToggleReach(stayIn *[]string, site string, all []string) {
	allowed := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return Reaches(*stayIn, name) == (name == site) })
	*stayIn = allowed
	if len(allowed) == len(all) {
		*stayIn = nil
	}
}

// Reaches reports whether a stay_in list allows a site.
func Reaches(stayIn []string, site string) bool {
	return stayIn == nil || slices.Contains(stayIn, site)
}

// CheckReach refuses a table that is stored where it may not go. No edit widens a stay_in list unasked.
func CheckReach(t *api.Table) error {
	for _, sites := range replicaLists(t) {
		for _, site := range *sites {
			if what := barredFrom(t, site); what != "" {
				return errors.New(what + " cannot be both stored at " + site + " and kept from it")
			}
		}
	}
	return nil
}

// barredFrom names the table, or the first of its columns, that may not reach a site.
func barredFrom(t *api.Table, site string) string {
	if !Reaches(t.StayIn, site) {
		return t.Name
	}
	for _, column := range t.Columns {
		if !Reaches(column.StayIn, site) {
			return t.Name + "." + column.Name
		}
	}
	return ""
}

// replicaLists returns the sites of a table and of each of its fragments.
func replicaLists(t *api.Table) []*[]string {
	lists := []*[]string{&t.Sites}
	for i := range t.Fragments {
		lists = append(lists, &t.Fragments[i].Sites)
	}
	return lists
}

func reachLists(t *api.Table) []*[]string {
	lists := []*[]string{&t.StayIn}
	for i := range t.Columns {
		lists = append(lists, &t.Columns[i].StayIn)
	}
	return lists
}

// Placed reports whether the scenario says where a table is.
func Placed(t api.Table) bool { return len(t.Sites)+len(t.Fragments) > 0 }

// AddFragment adds a part to a table, at the sites of its last part or of the whole table.
func AddFragment(t *api.Table, where string) {
	sites := t.Sites
	if len(t.Fragments) > 0 {
		sites = slices.Clone(t.Fragments[len(t.Fragments)-1].Sites)
	}
	name := unusedName("part", func(name string) bool {
		return slices.ContainsFunc(t.Fragments, func(f api.Fragment) bool { return f.Name == name })
	})
	t.Sites, t.Fragments = nil, append(t.Fragments, api.Fragment{Name: name, Where: where, Sites: sites})
}

// RemoveFragment drops a part. The last one leaves the whole table at its sites.
func RemoveFragment(t *api.Table, index int) {
	if len(t.Fragments) == 1 {
		t.Sites, t.Fragments = t.Fragments[0].Sites, nil
		return
	}
	t.Fragments = slices.Delete(t.Fragments, index, index+1)
}
