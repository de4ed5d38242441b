package page_test

import (
	"math"
	"strconv"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

type box struct{ X, Y, Width, Height float64 }

func (b box) centre() (x, y float64) { return b.X + b.Width/2, b.Y + b.Height/2 }

func (p *tab) boxOf(selector string) box {
	p.Helper()
	return eval[box](p, script("document.querySelector(%s).getBoundingClientRect().toJSON()", selector))
}

func (p *tab) near(what string, got, want, tolerance float64) {
	p.Helper()
	if math.Abs(got-want) > tolerance {
		p.Errorf("%s: %g, want %g", what, got, want)
	}
}

func TestTimelineAndRobustness(t *testing.T) {
	result := native(t, example(t, shop))
	p := usePage(t, "")
	var figures []string
	for _, plan := range result.Plans[:min(len(result.Plans), 12)] {
		figures = append(figures, strconv.FormatFloat(*plan.Robustness, 'f', 2, 64)+"×")
	}
	p.equal("robustness", p.texts("td.robust"), append(figures, "–", "–"))
	p.press("Timeline")
	p.press("Next plan")
	p.waitForText(".summary .robustness", figures[1])

	plan := result.Plans[1]
	nodes := draw.Nodes(plan, result)
	p.equal("bars", p.count(".run"), len(nodes))
	for _, width := range []int64{390, 1440} {
		p.resize(width, 900)
		p.run(`document.querySelector(".tree .pane").focus()`)
		p.keys(kb.Home)
		for _, n := range nodes {
			p.waitForText(".operator", draw.Period(n.Node))
			whole, bar := p.boxOf(".tree .pane svg"), p.boxOf(".run.marked")
			p.near("the start of "+draw.Title(n.Node), (bar.X-whole.X)/whole.Width, n.Start/plan.Cost.Latency, 0.01)
			p.near("the end of "+draw.Title(n.Node), (bar.X+bar.Width-whole.X)/whole.Width, n.End/plan.Cost.Latency, 0.01)
			p.equal("on the critical path", p.count(".marked.critical") == 1, n.Critical)
			p.keys(kb.ArrowRight)
		}
	}
	p.audit("a timeline")
	p.equal("timeline.svg", readFile(t, p.export("timeline.svg")), draw.TimelineSVG(plan, result))
}

func TestAHundredJoinsFoldPanAndZoom(t *testing.T) {
	scenario := joinOf(101, func(i, j int) bool { return j == (i-1)/2 })
	scenario.Search, scenario.Objectives = api.Search{Method: api.Greedy, Reducers: new(false)}, []api.Objective{api.Latency}
	result := native(t, scenario)
	nodes := draw.Nodes(result.Plans[0], result)
	p := usePage(t, linkTo(t, scenario))
	p.waitFor(".tree .folded")
	for _, name := range []string{"Steps", "Warnings", "Plans", "Timeline", "Outline"} {
		p.press(name)
		if elements := p.count("body *"); elements > 1500 {
			t.Errorf("the page has %d elements with %s open", elements, name)
		}
	}
	p.equal("operators in the outline", p.count(".tree [data-op]"), len(nodes))
	p.press("Fit")
	pane, picture := p.boxOf(".tree .pane"), p.boxOf(".tree .pane svg")
	p.near("the share of the pane that is filled", max(picture.Width/pane.Width, picture.Height/pane.Height), 0.99, 0.01)
	p.press("Larger")
	p.near("the growth", p.boxOf(".tree .pane svg").Width/picture.Width, 1.3, 0.01)

	p.run(`document.querySelector(".tree .pane").focus()`)
	p.keys(kb.Home + kb.Enter)
	p.equal("the folded root", p.texts(".tree .pane text"), []string{"+" + strconv.Itoa(len(nodes)-1)})
	p.click(".tree .folded")
	p.equal("operators after unfolding", p.count(".tree [data-op]"), len(nodes))
	p.keys(kb.End)
	p.press("Tree")
	p.waitForText(".tree .marked", draw.Title(nodes[len(nodes)-1].Node))
	p.press("Outline")
	p.clickOn(`[...document.querySelectorAll(".tree .node")].at(-1)`) // the deepest
	p.press("Tree")
	p.waitFor(`.tree .marked[data-op="scan"]`)
	p.click(".tree .caption")
	p.waitFor(`.tree .marked[data-op="join"]`)
	p.press("Fold")
	p.waitFor(".tree .marked.folded")
	p.press("Unfold")
	p.waitFor(".tree .marked:not(.folded)")
	p.press("↑ Top of the plan")
	p.waitForText(".tree .caption", "Client at")
	p.pansAndZooms()
}

// pansAndZooms drags the tree by an operator, and zooms around it.
func (p *tab) pansAndZooms() {
	const grip = ".tree [data-op]"
	mouse := func(event input.DispatchMouseEventParams) {
		must(chromedp.Call(p.ctx, input.DispatchMouseEvent, event))(p)
	}
	for range 4 { // until the tree overflows its pane both ways
		p.press("Larger")
	}
	p.run(`document.querySelector(".tree .caption").scrollIntoView({inline: "center", block: "end"}); scrollTo(0, 0)`)
	x, y := p.boxOf(grip).centre()
	mouse(input.DispatchMouseEventParams{Type: "mousePressed", X: x, Y: y, Button: "left", Buttons: 1, ClickCount: 1})
	mouse(input.DispatchMouseEventParams{Type: "mouseMoved", X: x - 10, Y: y - 30, Button: "left", Buttons: 1})
	mouse(input.DispatchMouseEventParams{Type: "mouseReleased", X: x - 10, Y: y - 30, Button: "left", ClickCount: 1})
	before := p.boxOf(grip)
	draggedX, draggedY := before.centre()
	p.near("the distance to the dragging pointer", math.Hypot(draggedX-x+10, draggedY-y+30), 0, 2)
	p.equal("operators that a drag selected", p.count(".tree .marked"), 0)

	const control = 2
	mouse(input.DispatchMouseEventParams{Type: "mouseWheel", X: draggedX, Y: draggedY, DeltaX: 1, DeltaY: -100, Modifiers: control})
	p.until("a larger operator", func() bool { return p.boxOf(grip).Width > 1.2*before.Width })
	x, y = p.boxOf(grip).centre()
	p.near("the distance to the zooming pointer", math.Hypot(x-draggedX, y-draggedY), 0, 2)
}
