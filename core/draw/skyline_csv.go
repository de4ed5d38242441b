package draw

import (
	"encoding/csv"
	"math"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// SkylineCSV returns a skyline's answers as CSV that is safe to open in a spreadsheet.
func SkylineCSV(result *api.SkylineResult) string {
	// probabilityDigits drops the rounding errors of a long product.
	const probabilityDigits = 12
	var b strings.Builder
	w := csv.NewWriter(&b)
	record := []string{"id", "site", "skyline_probability"}
	for _, column := range result.Columns {
		record = append(record, inertCell(column))
	}
	_ = w.Write(record) // A Builder never fails.
	for _, answer := range result.Answers {
		record = append(record[:0], inertCell(answer.ID), inertCell(answer.Site), strconv.FormatFloat(answer.Probability, 'g', probabilityDigits, 64))
		for _, value := range answer.Values {
			record = append(record, SkylineValue(value))
		}
		_ = w.Write(record)
	}
	w.Flush()
	return b.String()
}

// SkylineValue writes one of an answer's values in full, with an exponent only where it is extreme.
func SkylineValue(value float64) string {
	if size := math.Abs(value); size >= 1e21 || size > 0 && size < 1e-9 {
		return strconv.FormatFloat(value, 'e', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
