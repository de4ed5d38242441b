package draft

import (
	"errors"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/planfront/planfront/core/api"
)

// LargestFile is the most bytes that the page opens; its editors crawl beyond that.
const LargestFile = 8_000_000

// ErrTooLarge refuses a file past LargestFile.
var ErrTooLarge = errors.New("the page opens files up to 8 MB: use pg_dump --schema-only, a smaller sample, or the command line")

// Role says what a file is to a draft.
type Role string

// The roles of files.
const (
	AsScenario Role = "a scenario"
	AsQuery    Role = "the query"
	AsSchema   Role = "the schema"
	AsSample   Role = "sample data"
)

// File is a file that the user opened or embedded.
type File struct{ Name, Text string }

// Role tells what the file holds from its name, or else from its text.
func (f File) Role() Role {
	switch extension := strings.ToLower(path.Ext(f.Name)); {
	case extension == ".csv" || extension == ".tsv":
		return AsSample
	case extension == ".json" || strings.HasPrefix(strings.TrimSpace(f.Text), "{"):
		return AsScenario
	case createsTable(f.Text):
		return AsSchema
	}
	return AsQuery
}

// createsTable looks for a statement that starts with CREATE TABLE, allowing
// for words such as UNLOGGED in between.
func createsTable(text string) bool {
	const mostWords = 4
	for start := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == ';' }) {
		words := strings.Fields(strings.ToLower(start[:min(len(start), 200)]))
		if len(words) > 1 && words[0] == "create" && slices.Contains(words[:min(len(words), mostWords)], "table") {
			return true
		}
	}
	return false
}

// InOpeningOrder puts scenarios first, as they replace the whole draft.
func InOpeningOrder(files []File) []File {
	var scenarios, others []File
	for _, f := range files {
		if f.Role() == AsScenario {
			scenarios = append(scenarios, f)
		} else {
			others = append(others, f)
		}
	}
	return append(scenarios, others...)
}

// Open reads a file into the draft, which an error leaves as it was.
func (d *Draft) Open(f File) error {
	switch {
	case strings.HasPrefix(f.Text, "PGDMP"):
		return errors.New("this is a pg_dump archive: turn it into SQL with pg_restore --schema-only --file=schema.sql")
	case strings.ContainsAny(f.Text, "\x00\uFFFD"):
		return errors.New("this is not UTF-8 text: save it as UTF-8 and open it again")
	case blankToEmpty(f.Text) == "":
		return errors.New("the file is empty")
	}
	switch f.Role() {
	case AsScenario:
		s, err := api.DecodeScenario([]byte(f.Text))
		if err != nil {
			return err
		}
		*d = From(s)
	case AsSample:
		d.AddSample(Sample{Table: tableName(f.Name), CSV: f.Text})
	case AsSchema:
		d.Schema = f.Text
	case AsQuery:
		d.SQL = f.Text
	}
	return nil
}

// tableName turns "Order Items.csv" into order_items, which SQL needs no quotes for.
func tableName(file string) string {
	stem := strings.ToLower(strings.TrimSuffix(file, path.Ext(file)))
	words := strings.FieldsFunc(stem, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return "sample"
	}
	return strings.Join(words, "_")
}
