package pgimport

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/internal/base/textutil"
)

// The output starts with its version, and then a backslash that shows whether COPY doubled them.
const (
	outputVersion = 2
	marker        = `{"planfront_catalog":`
	quotedMarker  = `{""planfront_catalog"":`
	copiedProbe   = `"backslash": "\\\\"`
)

// database is the output of Query. That of version 1 lacks all but Name, SearchPath and Relations.
type database struct {
	Name, User, Encoding string
	Locale               *locale
	// Path is the search_path setting, and SearchPath those of its schemas that the login can use here.
	Path       *string
	SearchPath []string `json:"search_path"`
	// Started is when the server did. History is its cluster's identifier and timeline, if the login may ask.
	Started, History string
	Standby          bool
	// Cached says that the whole database fits into the memory that the server expects to cache it in.
	Cached bool
	// Slots are the replication slots that subscriptions read.
	Slots []string
	// Statistics says that the query asked for them, and Private that it left out some values.
	Statistics, Private bool
	Relations           []*relation
	Types               []userType
	// Brief stands for Relations in the output of Brief. It is not nil there.
	Brief []briefTable `json:",omitzero"`

	site   string
	absent bool
	// tooBrief is set if some table of Brief is not ordinary.
	tooBrief bool
	byName   map[name]*relation
}

// Recognize reports whether text is the output of Query, rather than the query itself or anything else.
func Recognize(text string) bool { return valueStart(text) >= 0 || isReformatted(text) }

// Reads returns the names, without schemas, of the relations that an output describes. It is empty for any other text.
func Reads(output string) []string {
	db, err := readOutput(output)
	if err != nil {
		return nil
	}
	names := make([]string, len(db.Relations))
	for i, r := range db.Relations {
		names[i] = r.Name
	}
	slices.Sort(names)
	return slices.Compact(names)
}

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
		start = valueStart(text)
		if start < 0 {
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
	if output.Version < outputVersion {
		output.Database.upgrade()
	}
	return output.Database, nil
}

// upgrade adapts an output of version 1.
func (db *database) upgrade() {
	db.Statistics = true
	for _, r := range db.Relations {
		for i, c := range r.Columns {
			r.Columns[i].Collation = quote.Path(c.Collation)
		}
	}
}

// link connects the relations, and reports whether they are well formed.
func (db *database) link() bool {
	db.expand()
	db.byName = map[name]*relation{}
	for _, r := range db.Relations {
		if r == nil || r.Schema == "" || r.Name == "" || db.byName[r.name] != nil {
			return false
		}
		r.db, r.original, db.byName[r.name] = db, r, r
		if !every(r.Columns, func(c column) bool {
			return c.Statistics == nil || len(c.Statistics.Common) == len(c.Statistics.Fractions)
		}) {
			return false
		}
		for i, index := range r.Indexes {
			r.Indexes[i].Method, r.Indexes[i].Primary = cmp.Or(index.Method, "btree"), index.Primary && index.Key
		}
	}
	for _, r := range db.Relations {
		r.reads = db.namedIn(r.View)
		for _, part := range r.parts() {
			if slices.Contains(part.reach((*relation).parts), r) {
				return false
			}
			if r.partitioned() {
				part.parent = r
			}
		}
	}
	return true
}

func invalid(message string) *api.Error { return &api.Error{Code: api.InvalidValue, Message: message} }
