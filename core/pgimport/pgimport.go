// Package pgimport turns what PostgreSQL databases say about themselves into a
// scenario. It opens no connection: the caller runs Query at each site, by any
// client, and passes the output to Scenario.
package pgimport

import (
	"cmp"
	_ "embed" // for Query
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
)

//go:embed query.sql
var query string

// Query returns the one SQL statement that describes a database. It needs no
// privileges, reads only the system catalogs, and yields one value.
func Query() string { return query }

// Site is the output of Query at one site.
type Site struct {
	// Name is by default the database's.
	Name string
	// Output is the query's value, alone or as psql saves it: aligned, unaligned,
	// expanded, as CSV or through COPY.
	Output string
}

// Options are the caller's choices. The zero value is ready to use.
type Options struct {
	// NoValues leaves out common values and histograms, which are real data.
	NoValues bool
}

// Scenario returns the sites' tables, views and statistics as a scenario without
// a query; the first site is the client. The warnings name what was assumed,
// missing or left out. A fault is an *api.Error whose Path is "sites[i]".
func Scenario(sites []Site, options Options) (scenario api.Scenario, warnings []string, err error) {
	m := &merger{options: options, copies: map[name][]*relation{}}
	scenario.Version = api.ScenarioVersion
	for i, site := range sites {
		db, err := m.add(site)
		if err != nil {
			err.Path = fmt.Sprintf("sites[%d]", i)
			return api.Scenario{}, nil, err
		}
		scenario.Sites = append(scenario.Sites, api.Site{Name: db.site})
	}
	var tables []*table
	for _, n := range slices.SortedFunc(maps.Keys(m.copies), name.compare) {
		if t := m.merge(n); t != nil {
			tables = append(tables, t)
			if t.View == "" {
				scenario.Tables = append(scenario.Tables, m.describe(t))
			}
		}
	}
	scenario.Schema = writeSchema(tables)
	m.checkDatabases()
	return scenario, m.warnings.lines(), nil
}

// merger gathers the sites' relations by name.
type merger struct {
	options   Options
	databases []*database
	copies    map[name][]*relation
	warnings  warnings
}

func (m *merger) add(site Site) (*database, *api.Error) {
	db, err := readOutput(site.Output)
	if err != nil {
		return nil, err
	}
	db.site = cmp.Or(site.Name, db.Name)
	if slices.ContainsFunc(m.databases, func(other *database) bool { return other.site == db.site }) {
		return nil, &api.Error{Code: api.InvalidValue, Message: fmt.Sprintf("two sites are named %q", db.site)}
	}
	m.databases = append(m.databases, db)
	for _, r := range db.Relations {
		m.copies[r.name] = append(m.copies[r.name], r)
	}
	return db, nil
}

// checkDatabases warns of settings under which a query means something else at a site than to the planner.
func (m *merger) checkDatabases() {
	for _, db := range m.databases {
		if first := m.databases[0]; collationClass(db.Collation) != collationClass(first.Collation) {
			m.warnings.add(fmt.Sprintf("text sorts otherwise than under %s's collation %q at", first.site, first.Collation),
				fmt.Sprintf("%s (%q)", db.site, db.Collation), "")
		}
		for _, r := range db.Relations {
			if at := slices.Index(db.SearchPath, r.Schema); at >= 0 && !slices.Contains(db.SearchPath[:at+1], "public") &&
				m.copies[name{"public", r.Name}] != nil {
				m.warnings.add("a name without a schema is planned as the table in public, but search_path finds", r.String()+" at "+db.site,
					"write the schema in queries")
			}
		}
	}
}

// collationClass makes the spellings of one collation equal, such as en_US.UTF-8 and en_US.utf8.
func collationClass(collation string) string {
	if locale, _, _ := strings.Cut(collation, "."); locale != "POSIX" {
		return locale
	}
	return "C"
}
