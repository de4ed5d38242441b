package pgimport

import (
	"cmp"
	"slices"

	"github.com/planfront/planfront/core/api"
)

// addSaved files the saved entries under the relations' names, and adds the relations that they place at absent sites.
func (m *merger) addSaved() {
	spelled := map[name]bool{}
	for _, entry := range m.options.Saved {
		spelled[lastName(nameParts(entry.Name))] = true
	}
	byLetters := map[string][]name{}
	for n := range m.relations {
		byLetters[foldCase(n.Name)] = append(byLetters[foldCase(n.Name)], n)
	}
	for _, entry := range m.options.Saved {
		given := lastName(nameParts(entry.Name))
		n := name{cmp.Or(given.Schema, publicSchema), given.Name}
		// An entry written by hand may be loose about case and schema, if just one table without an entry fits.
		near := keep(byLetters[foldCase(n.Name)], func(other name) bool {
			return (given.Schema == "" || foldCase(given.Schema) == foldCase(other.Schema)) &&
				!spelled[other] && (other.Schema != publicSchema || !spelled[name{Name: other.Name}])
		})
		if m.relations[n] == nil && len(near) == 1 {
			n = near[0]
		}
		m.saved[n] = append(m.saved[n], entry)
		m.addAbsent(n, entry.Sites, entry.Rows)
		for _, f := range entry.Fragments {
			m.addAbsent(n, f.Sites, f.Rows)
		}
	}
}

func (m *merger) addAbsent(n name, sites []string, rows *float64) {
	for _, db := range m.databases {
		if db.absent && slices.Contains(sites, db.site) && db.byName[n] == nil {
			r := &relation{name: n, Readable: true, Rows: rows, db: db}
			r.original, db.byName[n], m.relations[n] = r, r, append(m.relations[n], r)
		}
	}
}

// savedEntries returns those whose placement no other option overrides.
func (m *merger) savedEntries(n name) []api.Table {
	if slices.ContainsFunc(m.relations[n], func(r *relation) bool { return m.declarationOf(r) != "" }) {
		return nil
	}
	return m.saved[n]
}

func (m *merger) savedFragments(n name) []api.Fragment {
	for _, entry := range m.savedEntries(n) {
		if len(entry.Fragments) > 0 {
			return entry.Fragments
		}
	}
	return nil
}

// savedColumns declares the columns of a table that only absent sites have.
func (m *merger) savedColumns(r *relation) []api.Column {
	var columns []api.Column
	for _, entry := range m.saved[r.name] {
		if len(entry.Fragments) > 0 || slices.Contains(entry.Sites, r.db.site) {
			columns = nil
			for _, c := range entry.Columns {
				columns = append(columns, api.Column{Name: c.Name, Type: c.Type, Width: c.Width})
			}
		}
	}
	return columns
}
