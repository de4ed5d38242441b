package draft

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/tablename"
)

// LargestFile is the most bytes that the page opens; its editors crawl beyond that.
const LargestFile = 8_000_000

// ErrTooLarge refuses a file past LargestFile.
var ErrTooLarge = errors.New("the page opens files up to 8 MB: use pg_dump --schema-only, a smaller sample, or the command line")

// Role says what a file is to a draft.
type Role string

// The roles of files.
const (
	AsScenario Role = "the scenario"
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

// createsTable looks for a line or statement that starts with CREATE TABLE,
// allowing for words such as UNLOGGED in between.
func createsTable(text string) bool {
	const mostWords, mostBytes = 4, 80
	for start := 0; ; {
		if rest := strings.TrimLeft(text[start:], " \t"); rest != "" && (rest[0] == 'c' || rest[0] == 'C') {
			words := strings.Fields(strings.ToLower(rest[:min(len(rest), mostBytes)]))
			if words[0] == "create" && slices.Contains(words[:min(len(words), mostWords)], "table") {
				return true
			}
		}
		next := strings.IndexAny(text[start:], "\r\n;")
		if next < 0 {
			return false
		}
		start += next + 1
	}
}

// Refusal says why a file was not opened.
type Refusal struct {
	File  File
	Cause error
}

// Open reads files into the draft: all of them or, after an error, none. A
// scenario replaces the whole draft, so it goes first. Schemas are joined.
func (d *Draft) Open(files ...File) *Refusal {
	opened, schemas, filled := *d, []string{}, map[string]File{}
	for _, role := range []Role{AsScenario, AsSchema, AsSample, AsQuery} {
		for _, f := range WithRole(files, role) {
			if err := opened.open(f); err != nil {
				return &Refusal{f, err}
			}
			if other, taken := filled[f.slot()]; taken && role != AsSchema {
				return &Refusal{f, errors.New("this and " + other.Name + " would both be " + f.slot() + ": open only one")}
			}
			if filled[f.slot()] = f; role == AsSchema {
				schemas = append(schemas, f.Text)
				opened.Schema = strings.Join(schemas, "\n;\n")
			}
		}
	}
	*d = opened
	return nil
}

// WithRole returns the files that have a role.
func WithRole(files []File, role Role) []File {
	return slices.DeleteFunc(slices.Clone(files), func(f File) bool { return f.Role() != role })
}

// slot names the part of a draft that the file fills.
func (f File) slot() string {
	if f.Role() == AsSample {
		return "the sample of " + tableName(f.Name)
	}
	return string(f.Role())
}

func (d *Draft) open(f File) error {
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
	case AsQuery:
		d.SQL = f.Text
	}
	return nil
}

func tableName(file string) string { return cmp.Or(tablename.FromFile(file), "sample") }
