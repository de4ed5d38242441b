package draft

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/pgimport"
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
	// AsSite is the output of the import query.
	AsSite Role = "a site"
)

// File is a file that the user opened or embedded.
type File struct{ Name, Text string }

// Role tells what the file holds from its name, or else from its text.
func (f File) Role() Role {
	switch extension := strings.ToLower(path.Ext(f.Name)); {
	case pgimport.Recognize(f.Text):
		return AsSite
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

// Open reads files into the draft: all of them or, after a refusal, none. What
// replaces more of the draft goes first. Schemas are joined, and so are sites,
// which is where the warnings come from.
func (d *Draft) Open(files ...File) (warnings []string, refusal *Refusal) {
	if refusal := checkFiles(files); refusal != nil {
		return nil, refusal
	}
	opened := *d
	for _, f := range WithRole(files, AsScenario) {
		s, err := api.DecodeScenario([]byte(f.Text))
		if err != nil {
			return nil, &Refusal{f, err}
		}
		opened = From(s)
	}
	if sites := WithRole(files, AsSite); len(sites) > 0 {
		if warnings, refusal = opened.importSites(sites); refusal != nil {
			return nil, refusal
		}
	}
	var schemas []string
	for _, f := range files {
		switch f.Role() {
		case AsSchema:
			schemas = append(schemas, f.Text)
			opened.Schema = strings.Join(schemas, "\n;\n")
		case AsSample:
			opened.AddSample(Sample{Table: tableName(f.Name), CSV: f.Text})
		case AsQuery:
			opened.SQL = f.Text
		}
	}
	*d = opened
	return warnings, nil
}

// checkFiles refuses what is not text, and any file that would overwrite another.
func checkFiles(files []File) *Refusal {
	filled := map[string]File{}
	for _, f := range files {
		if err := checkText(f.Text); err != nil {
			return &Refusal{f, err}
		}
		slot, role := f.slot(), f.Role()
		joins := role == AsSchema || role == AsSite
		if other, taken := filled[slot]; taken && (!joins || other.Role() != role) {
			return &Refusal{f, errors.New("this and " + other.Name + " would both be " + slot + ": open only one")}
		}
		filled[slot] = f
	}
	return nil
}

// WithRole returns the files that have a role.
func WithRole(files []File, role Role) []File {
	return slices.DeleteFunc(slices.Clone(files), func(f File) bool { return f.Role() != role })
}

// slot names the part of a draft that the file fills.
func (f File) slot() string {
	switch role := f.Role(); role {
	case AsSample:
		return "the sample of " + tableName(f.Name)
	case AsSite:
		return string(AsSchema)
	default:
		return string(role)
	}
}

func checkText(text string) error {
	switch {
	case strings.HasPrefix(text, "PGDMP"):
		return errors.New("this is a pg_dump archive: turn it into SQL with pg_restore --schema-only --file=schema.sql")
	case strings.ContainsAny(text, "\x00\uFFFD"):
		return errors.New("this is not UTF-8 text: save it as UTF-8 and open it again")
	case blankToEmpty(text) == "":
		return errors.New("the file is empty")
	}
	return nil
}

func tableName(file string) string { return cmp.Or(tablename.FromFile(file), "sample") }
