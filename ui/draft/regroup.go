package draft

import (
	"cmp"
	"errors"
	"reflect"
	"slices"

	"github.com/planfront/planfront/core/api"
)

// regrouping replaces the entries that an import gave one name with those that it gives under another answer.
type regrouping struct{ before, after []api.Table }

type regroupings []regrouping

// changedTables pairs two imports' entries by name, and returns the pairs that differ.
func changedTables(before, after []api.Table) regroupings {
	var all regroupings
	index := map[tableID]int{}
	of := func(t api.Table) *regrouping {
		id := idOf(nameParts(t.Name))
		if _, known := index[id]; !known {
			index[id], all = len(all), append(all, regrouping{})
		}
		return &all[index[id]]
	}
	for _, t := range before {
		r := of(t)
		r.before = append(r.before, t)
	}
	for _, t := range after {
		r := of(t)
		r.after = append(r.after, t)
	}
	return slices.DeleteFunc(all, func(r regrouping) bool { return reflect.DeepEqual(r.before, r.after) })
}

// apply puts the new entries in place of the old, with the user's edits of those.
func (all regroupings) apply(s *api.Scenario, samples []Sample) error {
	index := map[string]int{}
	for i, t := range s.Tables {
		index[nameKey(t.Name)] = i
	}
	replacements, added := map[int][]api.Table{}, []api.Table{}
	for _, r := range all {
		for _, t := range slices.Concat(r.before, r.after) {
			if slices.ContainsFunc(samples, func(sample Sample) bool { return nameKey(sample.Table) == nameKey(t.Name) }) {
				return errors.New(t.Name + " has sample data: remove that first")
			}
		}
		place := -1
		for _, imported := range r.before {
			i, found := index[nameKey(imported.Name)]
			if !found {
				return errors.New(imported.Name + " has been removed: undo that, or import again")
			}
			if err := r.carry(imported, s.Tables[i]); err != nil {
				return err
			}
			place, replacements[i] = i, nil
			delete(index, nameKey(imported.Name))
		}
		if err := r.check(s.Sites, index); err != nil {
			return err
		}
		if place < 0 {
			added = append(added, r.after...)
		} else {
			replacements[place] = r.after
		}
	}
	var tables []api.Table
	for i, t := range s.Tables {
		if entries, replaced := replacements[i]; replaced {
			tables = append(tables, entries...)
		} else {
			tables = append(tables, t)
		}
	}
	s.Tables = slices.Concat(tables, added)
	return nil
}

// check refuses new entries that do not fit the scenario as it is now.
func (r regrouping) check(sites []api.Site, taken map[string]int) error {
	for i := range r.after {
		t := &r.after[i]
		if _, exists := taken[nameKey(t.Name)]; exists {
			return errors.New("there is a table " + t.Name + " already: remove or rename it first")
		}
		for _, list := range replicaLists(t) {
			if j := slices.IndexFunc(*list, func(site string) bool { return SiteIndex(sites, site) < 0 }); j >= 0 {
				return errors.New("the site " + (*list)[j] + " has been removed: add it again first")
			}
		}
		if err := CheckReach(t); err != nil {
			return errors.New(err.Error() + ": change that under Tables first")
		}
	}
	return nil
}

// carry gives the new entries an old one's rules, and the figures that the user changed. Keys and
// NOT NULL that the user promised stay behind, since they may not hold for other sites' rows.
func (r regrouping) carry(imported, edited api.Table) error {
	if len(r.after) == 0 && slices.ContainsFunc(reachLists(&edited), func(list *[]string) bool { return *list != nil }) {
		return errors.New("plans would replace the view " + edited.Name + " by its query, and lose its stay_in: move that rule to its tables first")
	}
	for i := range r.after {
		t := &r.after[i]
		t.StayIn = narrowed(t.StayIn, edited.StayIn)
		for _, columns := range edited.Indexes {
			if !slices.ContainsFunc(t.Indexes, func(other []string) bool { return slices.Equal(other, columns) }) {
				t.Indexes = append(t.Indexes, columns)
			}
		}
		for _, c := range edited.Columns {
			carryColumn(ColumnEntry(t, c.Name), *ColumnEntry(&imported, c.Name), c)
		}
		was, now := rowsBySite(&imported), rowsBySite(&edited)
		for site, rows := range rowsBySite(t) {
			if was[site] != nil && now[site] != nil {
				carryEdit(rows, *was[site], *now[site])
			}
		}
	}
	return nil
}

func carryColumn(to *api.Column, imported, edited api.Column) {
	to.StayIn, to.Type = narrowed(to.StayIn, edited.StayIn), cmp.Or(edited.Type, to.Type)
	carryEdit(&to.Distinct, imported.Distinct, edited.Distinct)
	carryEdit(&to.Width, imported.Width, edited.Width)
	carryEdit(&to.NullFraction, imported.NullFraction, edited.NullFraction)
	carryEdit(&to.Min, imported.Min, edited.Min)
	carryEdit(&to.Max, imported.Max, edited.Max)
}

func carryEdit[T comparable](to **T, imported, edited *T) {
	if (imported == nil) != (edited == nil) || edited != nil && *imported != *edited {
		*to = edited
	}
}

// rowsBySite returns the row count of a table, or of each of its shards, under each of their sites.
func rowsBySite(t *api.Table) map[string]**float64 {
	rows := map[string]**float64{}
	for _, site := range t.Sites {
		rows[site] = &t.Rows
	}
	for i, f := range t.Fragments {
		for _, site := range f.Sites {
			if f.Where == "" {
				rows[site] = &t.Fragments[i].Rows
			}
		}
	}
	return rows
}

// narrowed returns the stay_in list that keeps to both.
func narrowed(a, b []string) []string {
	if a == nil {
		return slices.Clone(b)
	}
	return slices.DeleteFunc(a, func(site string) bool { return !Reaches(b, site) })
}
