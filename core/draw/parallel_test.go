package draw

import (
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
)

// curvedFront has its knee in the middle, if it has an odd number of plans.
func curvedFront(plans int) *api.Result {
	result := &api.Result{Objectives: []api.Objective{api.Latency, api.Work}}
	for i := range plans {
		left := plans - 1 - i
		result.Plans = append(result.Plans, api.Plan{Cost: api.Cost{Latency: float64(i * i), Work: float64(left * left), Rows: 7}})
	}
	return result
}

func TestLimitsDimTheSamePlansInBothPictures(t *testing.T) {
	result := curvedFront(9)
	view := defaultView(result, 3)
	view.Limit, view.Limits, view.Pinned = 100, api.Max{Latency: new(25.0), Work: new(40.0)}, &api.Cost{Latency: 900}
	for attr, picture := range map[string]Picture{"data-plan": Front(result, view), "data-course": Parallel(result, view, 600)} {
		document := SVG(picture)
		root := parseSVG(t, document)
		var dimmed []string
		for _, e := range root.ofClass("dimmed") {
			dimmed = append(dimmed, e.attr(attr))
		}
		slices.Sort(dimmed)
		if strings.Join(dimmed, "") != "01678" || root.having("aria-current")[0].attr(attr) != "3" {
			t.Errorf("%s dims %v", picture.Title, dimmed)
		}
		if got := [...]int{len(root.ofClass("limit")), len(root.ofClass("knee")), len(root.ofClass("pinned"))}; got != [...]int{2, 1, 1} {
			t.Errorf("%s has %v limits, knees and pins", picture.Title, got)
		}
		if strings.Contains(document, "NaN") || strings.Contains(document, "Inf") {
			t.Errorf("%s cannot place a zero or a level cost:\n%s", picture.Title, document)
		}
	}
}

func TestParallelLinesCrossEachAxisInTheOrderOfTheirCosts(t *testing.T) {
	result := curvedFront(501)
	root := parseSVG(t, SVG(Parallel(result, FrontView{Selected: 77, Limit: 20}, 600)))
	heights, lines := map[int][2]float64{}, 0
	for _, e := range root.having("data-course") {
		index, _ := strconv.Atoi(e.attr("data-course"))
		steps := strings.Fields(e.attr("d"))
		latency, _ := strconv.ParseFloat(steps[2], 64)
		work, _ := strconv.ParseFloat(steps[4], 64)
		heights[index] = [2]float64{latency, work}
	}
	for i, a := range heights {
		for j, b := range heights {
			if i < j && (a[0] < b[0] || a[1] > b[1]) {
				t.Errorf("plan %d crosses at %v and plan %d at %v", i, a, j, b)
			}
		}
	}
	for _, e := range root.ofClass("crowd") {
		lines += strings.Count(e.attr("d"), "M")
	}
	if len(heights) > 22 || lines+len(heights) != 501 || heights[77][0] == 0 || heights[250][0] == 0 {
		t.Errorf("%d lines to pick and %d others", len(heights), lines)
	}
}

func TestMarkupKeepsNamesTextAndNumbersThePicks(t *testing.T) {
	const name = `"><script>&`
	plan := api.Plan{Tree: &api.Node{Label: api.Label{Op: "scan", Table: name}, Site: name}}
	root := parseSVG(t, `<svg xmlns="http://www.w3.org/2000/svg">`+Markup(Tree(plan, &api.Result{}, TreeView{Limit: 9}))+"</svg>")
	if picks := root.having("data-pick"); len(picks) != 1 || picks[0].attr("data-pick") != "0" || picks[0].attr("data-site") != name {
		t.Errorf("picks: %v", picks)
	}
}

func TestFrontCSVHoldsEveryPlanAndNoFormula(t *testing.T) {
	result := curvedFront(3)
	result.Plans[1].Summary, result.Plans[1].Robustness, result.Plans[1].Reducers = `2× "less", at a;=b`, new(1.25), []string{"semijoin", "limit-early"}
	result.Baselines = []api.Plan{{Name: "=cmd", Summary: "@x\n+y", Cost: api.Cost{Network: 1.5e9, Money: 0.1 + 0.2}}}
	records, err := csv.NewReader(strings.NewReader(FrontCSV(result))).ReadAll()
	var rows []string
	for _, record := range records {
		rows = append(rows, strings.Join(record, "|"))
	}
	want := []string{
		"plan|on_front|knee|latency_s|work_s|network_bytes|money_usd|rows|robustness|reducers|summary",
		"Plan 1|true|false|0|4|0|0|7|||",
		`Plan 2|true|true|1|1|0|0|7|1.25|semijoin limit-early|2× "less", at a;'=b`,
		"Plan 3|true|false|4|0|0|0|7|||",
		`'=cmd|false|false|0|0|1500000000|0.3|0|||'@x\n+y`,
	}
	if err != nil || !slices.Equal(rows, want) {
		t.Errorf("%v:\n%s", err, strings.Join(rows, "\n"))
	}
}
