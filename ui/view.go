package ui

import (
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/protocol"
	"github.com/planfront/planfront/ui/reading"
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
	front  *reading.Front
	// scenario is the one that it answers.
	scenario api.Scenario
	// fresh holds until a newly opened scenario has a result; its place starts anew.
	fresh bool
	// wanted is a link's place, until its result arrives.
	wanted *wantedPlace

	x, y draw.Axis
	// axesChosen keeps the user's axes across edits.
	axesChosen bool
	// close zooms the plot to the front; wide gives the tree the whole width.
	close, wide bool

	// plotAspect and parallelWidth are the room that the two pictures of the front have.
	plotAspect, parallelWidth float64
	// drawing holds while a lazy picture waits for its turn.
	drawing bool

	limits api.Max
	order  reading.Order
	// sorted holds the front's plans in that order, and page counts the table's pages.
	sorted []int
	page   int
	pin    *pin

	// selected is the plan on show. The limits may have moved it off the one that the user has chosen.
	selected, chosen int
	plan             api.Plan
	nodes            []draw.Placed
	reading          *reading.Plan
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
		*v = view{tab: v.tab, wide: v.wide, look: v.look, wanted: v.wanted, plotAspect: v.plotAspect, parallelWidth: v.parallelWidth}
		a.host.ResetZoom()
	}
	front := reading.NewFront(answer.Result)
	if v.pin != nil {
		v.chosen = counterpart(v.front, front, v.chosen, a.result(), answer.Result)
	} else {
		v.chosen = min(v.chosen, len(answer.Plans)-1)
	}
	v.answer, v.front, v.scenario = answer, front, a.scenario
	v.limits, v.sorted = front.Usable(v.limits), front.Sorted(v.order)
	if v.pin != nil {
		a.carryPin()
	}
	if !v.axesChosen {
		v.x, v.y = draw.DefaultAxes(answer.Result)
	}
	v.selected, v.page = v.allowed(), 0
	a.goToWanted()
	a.showPlan(v.selected)
	a.showStep(v.step)
}

func (a *App) result() *api.Result { return a.view.answer.Result }

func (a *App) readPlan(answer *protocol.Answer, index int) *reading.Plan {
	plan, err := answer.Plan(index)
	if err != nil {
		a.Notify("This plan cannot be shown: " + err.Error())
	}
	return reading.NewPlan(plan, answer.Result)
}

func (a *App) showPlan(index int) {
	v := &a.view
	v.reading = a.readPlan(v.answer, index)
	v.selected, v.plan, v.nodes, v.node, v.root = index, v.reading.Plan, v.reading.Nodes, -1, 0
	if at := slices.Index(v.sorted, index); at >= 0 {
		v.page = at / itemsPerPage
	}
	v.folded = map[int]bool{}
	a.host.Later(a.revealNode)
}

// selectPlan shows a plan of the user's own choice, even one that is past a limit.
func (a *App) selectPlan(index int) {
	a.view.chosen, a.view.wanted = index, nil
	a.moveTo(index)
}

func (a *App) moveTo(index int) {
	if index != a.view.selected {
		a.showPlan(index)
		a.host.Selected(index, a.view.answer.PlanJSON(index))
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
