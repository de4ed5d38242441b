package scenario

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/textutil"
	"github.com/planfront/planfront/core/internal/sql/parse"
)

// SplitQueries cuts a script into its queries. Limits must have no zero field.
func SplitQueries(script string, limits api.Limits) ([]api.ScriptQuery, error) {
	if len(script) > limits.SQLBytes {
		return nil, &api.Error{Code: api.LimitExceeded, Path: "queries", Message: fmt.Sprintf("the text has %d bytes; the limit sql_bytes is %d", len(script), limits.SQLBytes)}
	}
	ends := parse.QueryEnds(script)
	if len(ends) > limits.Queries {
		return nil, &api.Error{Code: api.LimitExceeded, Path: "queries", Message: fmt.Sprintf("the text has %d queries; the limit queries is %d", len(ends), limits.Queries)}
	}
	queries, start := make([]api.ScriptQuery, len(ends)), 0
	for i, end := range ends {
		start = end - len(strings.TrimLeft(script[start:end], " \t\r\n"))
		q := api.ScriptQuery{SQL: script[start:end], Frequency: 1}
		q.Line, q.Column = textutil.Position(script, start)
		if err := readFrequency(&q); err != nil {
			return nil, err
		}
		queries[i], start = q, end
	}
	return queries, nil
}

// readFrequency looks for a comment such as "-- frequency: 20".
func readFrequency(q *api.ScriptQuery) error {
	const label = "frequency:"
	for rest, found := q.SQL, true; found; {
		_, rest, found = strings.Cut(rest, "--")
		comment := strings.TrimLeft(rest, " \t")
		if !strings.EqualFold(comment[:min(len(comment), len(label))], label) {
			continue
		}
		number := strings.TrimLeft(comment[len(label):], " \t")
		offset := len(q.SQL) - len(number)
		if end := strings.IndexAny(number, "\r\n"); end >= 0 {
			number = number[:end]
		}
		var err error
		if q.Frequency, err = strconv.ParseFloat(strings.TrimSpace(number), 64); err != nil || !(q.Frequency > 0) {
			fault := &api.Error{Code: api.InvalidValue, Path: "frequencies", Source: api.InSQL}
			fault.Message = fmt.Sprintf("a frequency must be a number above 0, but is %q", textutil.Excerpt(number))
			fault.Line, fault.Column = q.InScript(textutil.Position(q.SQL, offset))
			return fault
		}
	}
	return nil
}
