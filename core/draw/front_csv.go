package draw

import (
	"encoding/csv"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// FrontCSV returns a row for each plan and baseline, with its costs in base
// units, as CSV that is safe to open in a spreadsheet.
func FrontCSV(result *api.Result) string {
	// digits drops the rounding errors of a long sum.
	const digits = 12
	figure := func(value float64) string { return strconv.FormatFloat(value, 'g', digits, 64) }
	records := [][]string{{"plan", "on_front", "knee", "latency_s", "work_s", "network_bytes", "money_usd", "rows", "robustness", "reducers", "summary"}}
	knee := Knee(result)
	for i, plan := range Choices(result) {
		record := []string{inertCell(PlanName(result, i)), strconv.FormatBool(i < len(result.Plans)), strconv.FormatBool(i == knee)}
		for _, objective := range api.Objectives() {
			record = append(record, figure(plan.Cost.Of(objective)))
		}
		robustness := ""
		if plan.Robustness != nil {
			robustness = figure(*plan.Robustness)
		}
		records = append(records, append(record, robustness, inertCell(strings.Join(plan.Reducers, " ")), inertCell(Printable(plan.Summary))))
	}
	var b strings.Builder
	_ = csv.NewWriter(&b).WriteAll(records) // A Builder never fails.
	return b.String()
}
