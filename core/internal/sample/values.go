// Package sample derives a column's type and statistics from sample data. A
// sample says what is likely and never what is certain, so it yields no constraints.
package sample

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/sheet"
)

// Describe sets the statistics and width of a table's column from its cells,
// and its type if it has none. The table has tableRows rows, of which the cells
// are taken to be a random sample. The warning is empty unless a few cells keep
// the column from being read as numbers.
func Describe(column *catalog.Column, cells *sheet.Column, tableRows float64) (warning string, err *api.Error) {
	if len(cells.Cells) == 0 {
		return "", nil
	}
	values, found, err := read(cells, column.Type)
	if err != nil {
		return "", err
	}
	if !column.Type.Known() {
		column.Type, column.Width = found, found.Width()
		if found.Name == "text" {
			warning = strayText(cells)
		}
	}
	values = slices.DeleteFunc(values, func(value string) bool { return value == "" })
	if found.Name == "text" && len(values) > 0 && variesInWidth(column.Type) {
		column.Width = averageLength(values)
	}
	column.Statistics = summarize(values, found.Numeric(), float64(len(cells.Cells)), tableRows)
	return warning, nil
}

// read returns the cells in PostgreSQL's text form, with "" for NULL, and the
// type that they were read as. A declared type decides how to read them.
func read(cells *sheet.Column, declared catalog.Type) ([]string, catalog.Type, *api.Error) {
	if !slices.ContainsFunc(cells.Cells, func(cell string) bool { return !isNull(cell) }) {
		return nil, catalog.Type{}, nil
	}
	infer := !declared.Known()
	if declared.Numeric() || infer && looksNumeric(cells) {
		numbers, err := cells.Numbers()
		return numbers, numberType(numbers), err
	}
	if infer || declared == (catalog.Type{Name: "bool"}) {
		if values := booleans(cells.Cells, !infer); values != nil {
			return values, catalog.Type{Name: "bool"}, nil
		}
	}
	if infer || !declared.Array && (declared.Name == "date" || strings.HasPrefix(declared.Name, "timestamp")) {
		times, err := cells.Times()
		if err != nil {
			return nil, catalog.Type{}, err
		}
		if times != nil && slices.ContainsFunc(times.Values, func(t *time.Time) bool { return t != nil }) {
			values, found := timeValues(times)
			return values, found, nil
		}
	}
	return texts(cells.Cells), catalog.Type{Name: "text"}, nil
}

// isNull is stricter than sheet.Missing, because "NA" and "-" may be real text.
func isNull(cell string) bool { return cell == "" || cell == `\N` || cell == "NULL" }

func texts(cells []string) []string {
	return slices.DeleteFunc(slices.Clone(cells), isNull)
}

// looksNumeric is false for codes with leading zeros, such as postcodes.
func looksNumeric(cells *sheet.Column) bool {
	isCode := func(cell string) bool { return len(cell) > 1 && cell[0] == '0' && '0' <= cell[1] && cell[1] <= '9' }
	isPresent := func(cell string) bool { return !sheet.Missing(cell) }
	return cells.FirstNonNumber() < 0 && !slices.ContainsFunc(cells.Cells, isCode) && slices.ContainsFunc(cells.Cells, isPresent)
}

func numberType(numbers []string) catalog.Type {
	name := "int4"
	for _, number := range numbers {
		if number == "" {
			continue
		}
		whole, err := strconv.ParseInt(number, 10, 64)
		if err != nil {
			return catalog.Type{Name: "numeric"}
		}
		if whole != int64(int32(whole)) {
			name = "int8"
		}
	}
	return catalog.Type{Name: name}
}

// booleans returns nil unless every cell is a boolean. Words such as "yes" count
// only in a column declared boolean.
func booleans(cells []string, declared bool) []string {
	var values []string
	for _, cell := range cells {
		switch word := strings.ToLower(cell); {
		case sheet.Missing(cell):
		case word == "true" || cell == "t" || declared && slices.Contains([]string{"t", "yes", "y", "on", "1"}, word):
			values = append(values, "t")
		case word == "false" || cell == "f" || declared && slices.Contains([]string{"f", "no", "n", "off", "0"}, word):
			values = append(values, "f")
		default:
			return nil
		}
	}
	return values
}

func timeValues(times *sheet.Times) ([]string, catalog.Type) {
	name, layout := "date", time.DateOnly
	switch {
	case times.HasZone:
		name, layout = "timestamptz", "2006-01-02 15:04:05.999999-07"
	case times.HasClock:
		name, layout = "timestamp", "2006-01-02 15:04:05.999999"
	}
	var values []string
	for _, value := range times.Values {
		if value != nil {
			values = append(values, value.Format(layout))
		}
	}
	return values, catalog.Type{Name: name}
}

// strayText explains why a column of mostly numbers is text.
func strayText(cells *sheet.Column) string {
	row := cells.FirstNonNumber()
	if row < 0 || 2*cells.CountNumbers() <= len(cells.Cells) {
		return ""
	}
	return fmt.Sprintf("column %q is read as text, because of %q on line %d", cells.Name, cells.Cells[row], cells.Place(row, &api.Error{}).Line)
}

func variesInWidth(t catalog.Type) bool {
	switch t.Name {
	case "text", "varchar", "citext", "json", "jsonb", "xml":
		return true
	}
	return false
}

func averageLength(values []string) float64 {
	total := 0
	for _, value := range values {
		total += len(value)
	}
	return float64(total) / float64(len(values))
}
