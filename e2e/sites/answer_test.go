package sites_test

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// answer is a query's result on the database that holds every table.
type answer struct {
	*pgconn.Result
	ordered bool
	// rounded is set if equal numbers may be spelled differently, as a group of 1.0 and 1.00 may show either.
	rounded bool
}

func (f *fleet) answer(query string, ordered bool, values ...[]byte) (answer, error) {
	result, err := execute(f.databases[whole].url(), query, values...)
	return answer{Result: result, ordered: ordered}, err
}

// difference says how printed CSV differs from the answer, or is empty.
func (a answer) difference(printed string) string {
	// A first field keeps the reader from skipping empty lines. No value in these tests has several.
	records, err := csv.NewReader(strings.NewReader("," + strings.ReplaceAll(strings.TrimSuffix(printed, "\n"), "\n", "\n,"))).ReadAll()
	if err != nil {
		return fmt.Sprintf("%v in:\n%s", err, printed)
	}
	var names, got, want []string
	for _, column := range a.FieldDescriptions {
		names = append(names, column.Name)
	}
	for i, name := range records[0][1:min(len(records[0]), len(names)+1)] {
		// Before version 15, the column of a bare TRUE is named after its type.
		if name == "?column?" && names[i] == "bool" {
			names[i] = name
		}
	}
	if !slices.Equal(records[0][1:], names) {
		return fmt.Sprintf("got the columns %q, want %q", records[0][1:], names)
	}
	for _, record := range records[1:] {
		got = append(got, a.line(func(i int) string { return record[i+1] }))
	}
	for _, row := range a.Rows {
		want = append(want, a.line(func(i int) string { return string(row[i]) }))
	}
	if !a.ordered {
		slices.Sort(got)
		slices.Sort(want)
	}
	if slices.Equal(got, want) {
		return ""
	}
	for len(got) > 0 && len(want) > 0 && got[0] == want[0] {
		got, want = got[1:], want[1:]
	}
	const shown = 4
	return fmt.Sprintf("got %d rows, want %d; from the first that differs,\ngot  %q\nwant %q",
		len(records)-1, len(a.Rows), got[:min(shown, len(got))], want[:min(shown, len(want))])
}

func (a answer) line(value func(int) string) string {
	cells := make([]string, len(a.FieldDescriptions))
	for i, column := range a.FieldDescriptions {
		cells[i] = value(i)
		number, err := strconv.ParseFloat(cells[i], 64)
		if a.rounded && err == nil && (column.DataTypeOID == pgtype.NumericOID || column.DataTypeOID == pgtype.Float8OID) {
			cells[i] = strconv.FormatFloat(number+0, 'g', 10, 64)
		}
	}
	return strings.Join(cells, "|")
}

// ordersItsRows reports whether a query has ORDER BY outside all parentheses.
func ordersItsRows(query string) bool {
	i := strings.LastIndex(query, "order by")
	return i >= 0 && strings.Count(query[:i], "(") == strings.Count(query[:i], ")")
}
