package draft

import (
	"path"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/pgimport"
)

// Role says what a file is to a draft.
type Role string

// The roles of files.
const (
	AsScenario Role = "the scenario"
	AsQuery    Role = "the query"
	AsSchema   Role = "the schema"
	AsSample   Role = "sample data"
	// AsSite is the output of the import query.
	AsSite Role = "a site"
)

// Role tells what the file holds from its name, or else from its text. What is in doubt is a query.
func (f File) Role() Role {
	switch text, extension := f.plain().Text, f.extension(); {
	case pgimport.Recognize(text):
		return AsSite
	case extension == ".csv" || extension == ".tsv":
		return AsSample
	case extension == ".json" || strings.HasPrefix(firstLine(text), "{") || f.isYAML():
		return AsScenario
	case f.createsTable():
		return AsSchema
	case extension != ".sql" && isSheet(text):
		return AsSample
	}
	return AsQuery
}

func (f File) extension() string { return strings.ToLower(path.Ext(f.Name)) }

// plain takes off a byte order mark, and the fence that text copied from Markdown has.
func (f File) plain() File {
	const fence = "```"
	f.Text = strings.TrimPrefix(f.Text, "\uFEFF")
	if text := strings.TrimSpace(f.Text); strings.HasPrefix(text, fence) && strings.HasSuffix(text, "\n"+fence) {
		_, f.Text, _ = strings.Cut(strings.TrimSuffix(text, fence), "\n")
	}
	return f
}

// firstLine skips blank lines, and what people take for comments in JSON and YAML.
func firstLine(text string) string {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && line != "---" && line[0] != '#' && !strings.HasPrefix(line, "//") {
			return line
		}
	}
	return ""
}

func (f File) isYAML() bool {
	name, _, isField := strings.Cut(firstLine(f.plain().Text), ":")
	return f.extension() == ".yaml" || f.extension() == ".yml" ||
		isField && slices.Contains([]string{"version", "title", "sql", "schema", "tables", "sites"}, name)
}

// isSheet reports whether text starts as rows of cells do, perhaps below a title, and in no way as SQL does.
func isSheet(text string) bool {
	const mostTitles, surveyed = 2, 20_000
	rows := strings.FieldsFunc(text[:min(len(text), surveyed)], func(r rune) bool { return r == '\r' || r == '\n' })
	if len(text) > surveyed && len(rows) > 0 {
		rows = rows[:len(rows)-1] // it may be cut short
	}
	if len(rows) < 2 || slices.ContainsFunc(rows[:min(len(rows), mostTitles+2)], startsAsSQL) {
		return false
	}
	for _, separator := range "\t;|," {
		for titles := range min(mostTitles+1, len(rows)-1) {
			if width := countCells(rows[titles], separator); width > 1 && isHeader(rows[titles], separator) {
				return mostHave(rows[titles+1:], func(row string) bool { return countCells(row, separator) == width })
			}
		}
	}
	// One column is told from a query only by holding numbers.
	return !strings.ContainsAny(rows[0], "()*") && mostHave(rows[1:], func(row string) bool { return strings.Trim(row, "0123456789-. ") == "" })
}

// isHeader refuses the indented or unfinished lines of a select list.
func isHeader(row string, separator rune) bool {
	row = strings.TrimRight(row, " ")
	return !strings.HasSuffix(row, string(separator)) && strings.TrimLeft(row, " \t") == row
}

// mostHave allows for totals, and for cells that hold a line break.
func mostHave(rows []string, test func(string) bool) bool {
	return 3*len(slices.DeleteFunc(slices.Clone(rows), test)) < len(rows)
}

func countCells(row string, separator rune) int {
	count, inQuotes := 1, false
	for _, r := range row {
		inQuotes = inQuotes != (r == '"')
		if r == separator && !inQuotes {
			count++
		}
	}
	return count
}

// startsAsSQL takes a keyword for a heading only if a separator other than a tab follows at once, as in "from,to".
func startsAsSQL(row string) bool {
	row = strings.ToLower(strings.TrimSpace(row))
	if strings.HasPrefix(row, "--") || strings.HasPrefix(row, "/*") || strings.HasPrefix(row, "(") {
		return true
	}
	word := leadingWord(row)
	const keywords = " select with values table explain create insert update delete set from where join left inner on and or group order union "
	return word != "" && strings.Contains(keywords, " "+word+" ") && strings.IndexAny(row[len(word):], ",;|") != 0
}
