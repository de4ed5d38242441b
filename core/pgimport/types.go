package pgimport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/sitesql"
)

// userType is a type at one site. Its Digest is equal at two sites only if they define it alike.
type userType struct {
	name
	Digest string
}

// withTypes fills in the query's list of types. It leaves out arrays, and the types of tables' rows.
func withTypes(query string) string {
	const own = "typcategory <> 'A' and (typrelid = 0 or (select relkind from pg_class where oid = typrelid) = 'c')"
	return strings.Replace(query, ":types", strings.ReplaceAll(fmt.Sprintf(sitesql.TypesPart, own), "\n", "\n       "), 1)
}

// objects returns the definitions of those of the columns' types that not every site has alike.
func objects(databases []*database, tables []*table) (all []api.Object) {
	var digests []userType
	for _, db := range databases {
		for _, t := range db.Types {
			i := slices.Index(digests, t)
			if i < 0 {
				i, digests = len(all), append(digests, t)
				all = append(all, api.Object{Kind: api.TypeObject, Schema: t.Schema, Name: t.Name})
			}
			all[i].Sites = append(all[i].Sites, db.site)
		}
	}
	columnTypes := map[string]column{}
	for _, t := range tables {
		for _, c := range t.Columns {
			columnTypes[withoutSuffix(c.Type)] = c
		}
	}
	// A column's type is known by its bare name, so its namesakes in other schemas are listed too.
	listed := map[string]bool{}
	for i, o := range all {
		c, used := columnTypes[quote.Path(o.Schema, o.Name)]
		// The settings of whoever runs a plan are unknown, and only an enum's text is free of them.
		all[i].Lossy = !c.Enum
		listed[o.Name] = listed[o.Name] || used && len(o.Sites) < len(databases)
	}
	all = keep(all, func(o api.Object) bool { return listed[o.Name] })
	slices.SortStableFunc(all, func(a, b api.Object) int { return cmp.Compare(a.Name, b.Name) })
	if len(all) == 0 {
		return nil
	}
	return all
}

// withoutSuffix cuts a modifier and an array's brackets off the end of a type.
func withoutSuffix(text string) string {
	quoted := strings.LastIndex(text, `"`) + 1
	if end := strings.IndexAny(text[quoted:], "(["); end >= 0 {
		return text[:quoted+end]
	}
	return text
}
