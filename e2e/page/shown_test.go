package page_test

import (
	"slices"
	"strconv"

	"github.com/google/go-cmp/cmp"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

const (
	sqlEditor    = "#editor-sql"
	setupEditor  = "#editor-setup"
	schemaEditor = "#editor-schema"
	alert        = "[role=alert]"
)

func (p *tab) equal(what string, got, want any) {
	p.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		p.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// shows waits until the page has a result's front on view, with one plan selected and drawn.
func (p *tab) shows(result *api.Result, selected int) {
	p.Helper()
	plan := draw.Choices(result)[selected]
	var operators []string
	for _, n := range draw.Nodes(plan, result) {
		operators = append(operators, n.Op+" at "+draw.Printable(n.Site)+": "+draw.Counted(n.Rows, "row")+", "+draw.Bytes(n.Bytes))
	}
	slices.Sort(operators)
	p.until("the tree "+draw.Text(plan, result), func() bool {
		drawn := p.each("[data-phase=done] .tree [data-op]",
			`e.dataset.op + " at " + e.dataset.site + ": " + [...e.querySelectorAll("text")].at(-1).textContent`)
		slices.Sort(drawn)
		return slices.Equal(drawn, operators) && p.text("#tree-title") == draw.PlanName(result, selected)
	})
	p.equal("points and baselines", []int{p.count("[data-plan]"), p.count("[data-baseline]")}, []int{len(result.Plans), len(result.Baselines)})
	if selected < len(result.Plans) {
		p.equal("the marked point", p.each("[data-plan][aria-current]", "e.dataset.plan"), []string{strconv.Itoa(selected)})
	}
}

// clickLastPlan selects the point that is drawn last but for the selected one, so nothing covers it.
func (p *tab) clickLastPlan() int {
	p.Helper()
	points := p.each("[data-plan]:not([aria-current])", "e.dataset.plan")
	last := points[len(points)-1]
	p.click(`[data-plan="` + last + `"]`)
	return must(strconv.Atoi(last))(p)
}

// isDark judges by the colour that the browser paints a panel in.
const isDark = `getComputedStyle(document.querySelector(".panel")).backgroundColor.match(/\d+/)[0] < 128`
