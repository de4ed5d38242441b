package pgimport

import (
	_ "embed" // for the query
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/internal/base/quote"
)

// source is every form of the query. Lines between "--if SECTION" and "--end" belong to only some of them.
//
//go:embed query.sql
var source string

// localeSource is the expression that describes the locale of a row of pg_database.
//
//go:embed locale.sql
var localeSource string

func withLocale(query string) string {
	return strings.Replace(query, ":locale", strings.ReplaceAll(strings.TrimSpace(localeSource), "\n", "\n    "), 1)
}

// Query returns the one SQL statement that describes a database. It needs no
// privileges, reads only the system catalogs, and yields one value. That holds
// no text that singles out a row.
func Query() string {
	return strings.NewReplacer(
		":most_categories", strconv.Itoa(mostCategories), ":least_average", strconv.Itoa(leastAverage), ":least_group", strconv.Itoa(leastGroup),
	).Replace(sections("statistics", "private", "types"))
}

// QueryWithValues is Query with all common values and histograms, as Options.Values needs.
func QueryWithValues() string { return sections("statistics", "values", "types") }

// Definitions is a short form of Query. It describes only the relations, in any
// schema, that have one of the names, with their partitions and children and what
// their views read. Of statistics it has only row counts. Pass its outputs to
// Scenario with Options.Partial.
//
// The statement changes settings until its transaction ends.
func Definitions(names []string) string { return restricted(sections("names"), names) }

// DefinitionsWithValues is Definitions with the statistics of QueryWithValues.
func DefinitionsWithValues(names []string) string {
	return restricted(sections("names", "statistics", "values"), names)
}

func sections(wanted ...string) string {
	var text strings.Builder
	included := true
	for line := range strings.Lines(withLocale(source)) {
		switch section, starts := strings.CutPrefix(strings.TrimSpace(line), "--if "); {
		case starts:
			included = slices.Contains(wanted, section)
		case section == "--end":
			included = true
		case included:
			text.WriteString(line)
		}
	}
	return withTypes(text.String())
}

func restricted(query string, names []string) string {
	return strings.Replace(compact(query), ":names", " "+quote.Among("relname", names)+" ", 1)
}

// compact leaves out comments, and the spaces that separate nothing.
func compact(query string) string {
	var text strings.Builder
	previous := ""
	for _, token := range tokens(query) {
		if previous != "" && isWordByte(previous[len(previous)-1]) && isWordByte(token[0]) {
			text.WriteByte(' ')
		}
		if strings.Contains(token, "\n") {
			token = strings.Join(strings.Fields(token), "")
		}
		text.WriteString(token)
		previous = token
	}
	return text.String()
}
