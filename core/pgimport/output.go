package pgimport

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"unicode"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/sql/quote"
	"github.com/planfront/planfront/core/internal/textutil"
)

// The output starts with its version, and then a backslash that shows whether COPY doubled them.
const (
	outputVersion = 1
	marker        = `{"planfront_catalog":`
	quotedMarker  = `{""planfront_catalog"":`
	copiedProbe   = `"backslash": "\\\\"`
)

// database is the output of Query.
type database struct {
	Name       string
	Collation  string
	SearchPath []string `json:"search_path"`
	Relations  []*relation

	site   string
	byName map[name]*relation
}

type name struct{ Schema, Name string }

func (n name) compare(other name) int {
	return cmp.Or(strings.Compare(n.Schema, other.Schema), strings.Compare(n.Name, other.Name))
}

// String returns the name as SQL.
func (n name) String() string {
	if n.Schema == "public" {
		return quote.Name(n.Name)
	}
	return quote.Path(n.Schema, n.Name)
}

// entryName returns the name as a scenario's "tables" gives it, which has no Unicode escapes.
func (n name) entryName() string {
	if !strings.ContainsFunc(n.Schema+n.Name, unicode.IsControl) {
		return n.String()
	}
	return `"` + strings.ReplaceAll(n.Schema, `"`, `""`) + `"."` + strings.ReplaceAll(n.Name, `"`, `""`) + `"`
}

// relation is a table or view at one site. Its constraints hold for every row that a scan returns.
type relation struct {
	name
	Readable bool
	// Foreign marks a foreign table, and Remote also a table with a foreign partition or child.
	Foreign, Remote bool
	// Rows is nil when unknown.
	Rows *float64
	// View is the query of a view that may be inlined. Any other view counts as a table.
	View         string
	Columns      []column
	Indexes      []index
	ForeignKeys  []foreignKey `json:"foreign_keys"`
	PartitionKey partitionKey `json:"partition_key"`
	Partitions   []partition

	db *database
}

type column struct {
	Name, Type, Collation string
	// Category is pg_type's typcategory.
	Category   string
	NotNull    bool `json:"not_null"`
	Statistics *statistics
}

type index struct {
	Name, Method string
	Columns      []string
	Key, Primary bool
}

type foreignKey struct {
	Columns       []string
	Parent        name
	ParentColumns []string `json:"parent_columns"`
}

// Recognize reports whether text is the output of Query, rather than the query itself or anything else.
func Recognize(text string) bool { return valueStart(text) >= 0 || isReformatted(text) }

// isReformatted reports whether text is the value alone, perhaps indented by a database browser or by jq.
func isReformatted(text string) bool {
	return strings.Contains(text, marker[1:]) && strings.HasPrefix(strings.TrimSpace(text), "{") && json.Valid([]byte(text))
}

// valueStart skips any echo of the query, in which the marker follows a single quote.
func valueStart(text string) int {
	for _, start := range []int{strings.LastIndex(text, quotedMarker), strings.LastIndex(text, marker)} {
		if start >= 0 && !strings.HasSuffix(text[:start], "'") {
			return start
		}
	}
	return -1
}

func readOutput(text string) (*database, *api.Error) {
	text = strings.TrimPrefix(text, textutil.ByteOrderMark)
	start, value := 0, text
	if !isReformatted(text) {
		if start = valueStart(text); start < 0 {
			return nil, invalid(`this is not the output of the query that "planfront import --sql" prints`)
		}
		value = firstLine(text[start:])
	}
	if textutil.FirstNonText(value) >= 0 {
		return nil, invalid("the output is not UTF-8; run the query again with PGCLIENTENCODING=UTF8")
	}
	if before := text[:start]; strings.Contains(before, quotedMarker) || strings.Count(before, marker) > strings.Count(before, "'"+marker) {
		return nil, invalid("the file holds several outputs; save each site's to a file of its own")
	}
	if strings.HasPrefix(value, quotedMarker) {
		value = strings.ReplaceAll(value, `""`, `"`)
	} else if strings.Contains(value[:min(len(value), 2*len(marker+copiedProbe))], copiedProbe) {
		value = strings.ReplaceAll(value, `\\`, `\`)
	}
	return decodeValue(value)
}

func firstLine(text string) string {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}

// decodeValue ignores what follows the value, such as a table's border.
func decodeValue(value string) (*database, *api.Error) {
	var output struct {
		Version  int `json:"planfront_catalog"`
		Database *database
	}
	switch err := json.NewDecoder(strings.NewReader(value)).Decode(&output); {
	case output.Version > outputVersion:
		return nil, &api.Error{Code: api.Unsupported, Message: "the output is from a newer release's query"}
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, invalid("the output is cut short or wrapped; save it with psql -At -f query.sql -o FILE")
	case err != nil || output.Database == nil || !output.Database.link():
		return nil, invalid("the output has been changed; run the query again")
	}
	return output.Database, nil
}

// link indexes the relations, and reports whether they are well formed.
func (db *database) link() bool {
	db.byName = map[name]*relation{}
	for _, r := range db.Relations {
		if r == nil || r.Schema == "" || r.Name == "" || db.byName[r.name] != nil {
			return false
		}
		r.db, db.byName[r.name] = db, r
		for _, c := range r.Columns {
			if c.Statistics != nil && len(c.Statistics.Common) != len(c.Statistics.Fractions) {
				return false
			}
		}
	}
	return true
}

func invalid(message string) *api.Error { return &api.Error{Code: api.InvalidValue, Message: message} }
