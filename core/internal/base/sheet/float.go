package sheet

import (
	"math"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// Floats returns what Numbers does as floating-point numbers, with NaN for those
// missing and an infinity for any that is too large.
func (c *Column) Floats() ([]float64, *api.Error) {
	floats := make([]float64, len(c.Cells))
	if c.readPlain(floats) {
		return floats, nil
	}
	numbers, err := c.Numbers()
	if err != nil {
		return nil, err
	}
	for row, number := range numbers {
		floats[row] = math.NaN()
		if number != "" {
			floats[row], _ = strconv.ParseFloat(number, 64) // The only error is that of range.
		}
	}
	return floats, nil
}

// readPlain is the quick way through a column as programs write it. It reports
// whether every cell is a plain decimal number whose point is a decimal point.
func (c *Column) readPlain(floats []float64) bool {
	withPoint := ""
	for row, cell := range c.Cells {
		whole, fraction, hasPoint := strings.Cut(strings.TrimPrefix(cell, "-"), ".")
		if !allDigits(whole) || hasPoint && !allDigits(fraction) {
			return false
		}
		if hasPoint {
			withPoint = cell
		}
		floats[row], _ = strconv.ParseFloat(cell, 64) // The only error is that of range.
	}
	return withPoint == "" || c.ownMark() == point || c.sheet.sharedMark(withPoint) == point
}

// Find returns the column of a name, whatever its case, or nil.
func (s *Sheet) Find(name string) *Column {
	for _, column := range s.Columns {
		if strings.EqualFold(column.Name, strings.TrimSpace(name)) {
			return column
		}
	}
	return nil
}
