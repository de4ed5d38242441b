package pgimport

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// locale is a database's default collation and character classes.
type locale struct {
	// Provider is "i" for ICU, "b" for PostgreSQL's built-in one, and else the C library. Name is the locale of the first two.
	Provider, Name, Rules string
	Collate, Ctype        string
	// Collation has the locale's name in pg_catalog. Version is the library's.
	Collation, Version string
}

// cacheMBPerS is how fast a server gets at pages in memory, beyond the time that it spends on their rows.
const cacheMBPerS = 10_000.0

func (db *database) describe() api.Site {
	site := api.Site{Name: db.site, Database: db.Name, Encoding: db.Encoding}
	if db.Locale != nil {
		site.Locale, site.Collation = db.Locale.describe()
	}
	if db.Cached {
		site.DiskMBPerS = new(cacheMBPerS)
	}
	return site
}

func (l *locale) describe() (text, collation string) {
	collate, ctype := libcName(l.Collate), libcName(l.Ctype)
	libc := strings.Join(slices.Compact([]string{collate, ctype}), "/")
	words := func(all ...string) string {
		return strings.Join(keep(all, func(w string) bool { return w != "" }), " ")
	}
	switch {
	case l.Provider == "i" && l.Rules != "":
		return words("icu", strings.ReplaceAll(l.Name, "_", "-"), l.Version, libc, l.Rules), ""
	case l.Provider == "i":
		return words("icu", strings.ReplaceAll(l.Name, "_", "-"), l.Version, libc), l.Collation
	case l.Provider == "b" && (l.Name != "C" || libc != "C"):
		builtIn := map[string]string{"C": "C", "C.UTF-8": "pg_c_utf8", "PG_UNICODE_FAST": "pg_unicode_fast"}
		return words("builtin", l.Name, l.Version, libc), builtIn[l.Name]
	case libc == "C":
		return libc, libc
	case libc == "C.utf8":
		return libc, l.Collation
	case collate != ctype:
		return words(libc, l.Version), ""
	}
	return words(libc, l.Version), l.Collation
}

// libcName makes the spellings of one locale equal, such as en_US.UTF-8 and en_US.utf8.
func libcName(text string) string {
	language, codeset, hasCodeset := strings.Cut(text, ".")
	if language == "POSIX" {
		language = "C"
	}
	if !hasCodeset {
		return language
	}
	return language + "." + strings.ToLower(strings.ReplaceAll(codeset, "-", ""))
}

// clientPath returns the schemas in which the first site's session would look for a name, if one database held everything.
func (m *merger) clientPath() []string {
	if len(m.databases) == 0 {
		return []string{publicSchema}
	}
	client := m.databases[0]
	filled := map[string]bool{}
	for n := range m.relations {
		filled[n.Schema] = true
	}
	for _, db := range m.databases {
		for _, schema := range db.SearchPath {
			filled[schema] = true
		}
	}
	// PostgreSQL passes over the schemas that the login may not use.
	for _, r := range client.Relations {
		filled[r.Schema] = slices.Contains(client.SearchPath, r.Schema)
	}
	if path := keep(client.pathEntries(), func(schema string) bool { return filled[schema] }); len(path) > 0 {
		return path
	}
	// Without a path, a name would be looked for in any schema.
	return []string{"pg_catalog"}
}

func (db *database) pathEntries() []string {
	entries := db.SearchPath
	if db.Path != nil {
		entries = nil
		for _, entry := range SplitList(foldCase(*db.Path)) {
			if entry[0] == '"' {
				entry = identifier(entry)
			}
			entries = append(entries, cmp.Or(map[string]string{"$user": db.User}[entry], entry))
		}
	}
	var path []string
	for _, schema := range entries {
		if !strings.HasPrefix(schema, "pg_") && !slices.Contains(path, schema) {
			path = append(path, schema)
		}
	}
	return path
}
