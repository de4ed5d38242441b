package ui

import (
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/wasm/protocol"
)

// vugu redraws every element on every event, so each view has a cap.
const (
	plansInPlot    = 200
	nodesInTree    = 45
	nodesInOutline = 260
	rowsInTimeline = 50
	nodesInStep    = 24
	itemsPerPage   = 12
)

// view is the result on show and the user's place in it.
type view struct {
	answer *protocol.Answer
	// fresh holds until a newly opened scenario has a result; its place starts anew.
	fresh bool
	// wanted is a link's place, until its result arrives.
	wanted *draft.Selection

	x, y draw.Axis
	// axesChosen keeps the user's axes across edits.
	axesChosen bool
	// close zooms the plot to the front; wide gives the tree the whole width.
	close, wide bool

	selected int
	plan     api.Plan
	nodes    []draw.Placed
	// node and root index nodes: the selected one, or -1, and the one drawn on top.
	node, root int
	// folded holds the nodes that the user has folded.
	folded map[int]bool
	look   look

	tab tab
	// asScript shows the plan as a psql script instead of one statement.
	asScript bool
	// step counts from the query as written, through the rewrites, to the plan.
	step    int
	rewrite api.Rewrite
}

func (a *App) show(answer *protocol.Answer) {
	v := &a.view
	if v.fresh {
		*v = view{tab: v.tab, wide: v.wide, look: v.look, wanted: v.wanted}
		a.host.ResetZoom()
	}
	v.answer = answer
	if !v.axesChosen {
		v.x, v.y = draw.DefaultAxes(answer.Result)
	}
	a.showPlan(min(v.selected, len(answer.Plans)-1))
	a.showStep(v.step)
	if v.wanted != nil {
		a.applySelection(*v.wanted)
		v.wanted = nil
	}
}

func (a *App) result() *api.Result { return a.view.answer.Result }

func (a *App) showPlan(index int) {
	v := &a.view
	plan, err := v.answer.Plan(index)
	if err != nil {
		a.Notify("This plan cannot be shown: " + err.Error())
	}
	v.selected, v.plan, v.nodes, v.node, v.root = index, plan, draw.Nodes(plan, a.result()), -1, 0
	v.folded = map[int]bool{}
	a.host.Later(a.revealNode)
}

func (a *App) selectPlan(index int) {
	if index != a.view.selected {
		a.showPlan(index)
		a.host.Selected(index, a.view.answer.PlanJSON(index))
	}
}

func (a *App) frontView() draw.FrontView {
	other := a.rival()
	return draw.FrontView{
		X: a.view.x, Y: a.view.y, Selected: a.view.selected, Limit: plansInPlot, Close: a.view.close,
		Other: other.costs, OtherName: other.name,
	}
}

func (a *App) planName() string { return draw.PlanName(a.result(), a.view.selected) }

// selectNode shows a node's details, redrawing the tree from nearby if folding hides it.
func (a *App) selectNode(index int) {
	v := &a.view
	v.node, v.tab = index, nodeTab
	for at := v.nodes[index].Parent; at >= 0; at = v.nodes[at].Parent {
		delete(v.folded, at)
	}
	const levelsAbove = 4
	ancestors := []int{index}
	for at := index; v.nodes[at].Parent >= 0 && len(ancestors) <= levelsAbove; at = v.nodes[at].Parent {
		ancestors = append(ancestors, v.nodes[at].Parent)
	}
	if len(v.nodes) > nodesInTree && !slices.Contains(ancestors, v.root) {
		v.root = ancestors[len(ancestors)-1]
		if v.root != 0 {
			v.root = ancestors[min(2, len(ancestors)-1)]
		}
	}
	a.host.Later(a.revealNode)
}

// revealNode scrolls to the selected node, or else to the top of the picture.
func (a *App) revealNode() {
	if a.view.node >= 0 {
		a.host.Reveal(".tree .marked")
	} else {
		a.host.Reveal(".tree .caption, .tree [data-look=Outline] .node, .tree [data-look=Timeline] text")
	}
}

func (a *App) showStep(step int) {
	v := &a.view
	v.step, v.rewrite = min(step, len(v.answer.Rewrites)+1), api.Rewrite{}
	if v.step == 0 || v.step > len(v.answer.Rewrites) {
		return
	}
	var err error
	if v.rewrite, err = v.answer.Rewrite(v.step - 1); err != nil {
		a.Notify("This step cannot be shown: " + err.Error())
	}
}

// pageAround lists the indexes on the page that holds one of count items.
func pageAround(index, count int) []int {
	var indexes []int
	first := min(index, count-1) / itemsPerPage * itemsPerPage
	for i := first; i < min(first+itemsPerPage, count); i++ {
		indexes = append(indexes, i)
	}
	return indexes
}

// firstOf returns texts as printable lines, with a count in place of those past most.
func firstOf(texts []string, most int) []string {
	var lines []string
	for _, text := range texts[:min(len(texts), most)] {
		lines = append(lines, draw.Printable(text))
	}
	if len(texts) > most {
		lines = append(lines, "And "+strconv.Itoa(len(texts)-most)+" more.")
	}
	return lines
}
