package ui

import (
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/protocol"
	"github.com/planfront/planfront/ui/reading"
)

// pin is a plan that is kept for comparison. It outlives edits of its scenario, which makes it a what-if.
type pin struct {
	answer   *protocol.Answer
	scenario api.Scenario
	index    int
	plan     *reading.Plan
	// front holds the costs of its answer's plans.
	front []api.Cost
	// edits lead from its scenario to the one on view.
	edits []string
}

// pinPlan pins one of the plans on view.
func (a *App) pinPlan(index int) {
	v := &a.view
	v.pin = &pin{answer: v.answer, scenario: v.scenario, front: draw.Costs(v.answer.Plans)}
	a.repin(index)
}

// repin moves the pin to another plan of its own answer.
func (a *App) repin(index int) {
	p := a.view.pin
	p.index, p.plan = index, a.readPlan(p.answer, index)
}

// whatIf reports whether the pinned plan belongs to an earlier answer.
func (v *view) whatIf() bool { return v.pin != nil && v.pin.answer != v.answer }

// pinned reports whether a plan on view is the pinned one.
func (v *view) pinned(index int) bool { return v.pin != nil && !v.whatIf() && v.pin.index == index }

// carryPin relates the pin to a new answer. If the edits have been undone, it is one of that answer's plans again.
func (a *App) carryPin() {
	v := &a.view
	v.pin.edits = reading.Edits(v.pin.scenario, v.scenario)
	if index := v.front.Find(v.pin.plan.Plan); len(v.pin.edits) == 0 && index >= 0 {
		a.pinPlan(index)
	}
}

// counterpart returns the plan of a new front that stands where one stood in the last: the fastest for the fastest, and so on.
func counterpart(last, next *reading.Front, index int, before, after *api.Result) int {
	if baseline := index - len(before.Plans); baseline >= 0 {
		same := slices.IndexFunc(after.Baselines, func(p api.Plan) bool { return p.Name == before.Baselines[baseline].Name })
		if same >= 0 {
			return len(after.Plans) + same
		}
	}
	if index == 0 || !slices.Equal(before.Objectives, after.Objectives) {
		return 0
	}
	return next.Nearest(last.Standing(index), api.Max{})
}

func (a *App) togglePin() {
	v := &a.view
	if v.wanted = nil; v.pinned(v.selected) {
		v.pin = nil
		return
	}
	a.pinPlan(v.selected)
	v.tab = compareTab
}

// pinNames returns what sentences call the pinned plan and the selected one.
func (a *App) pinNames() (pinned, selected string) {
	name := func(index int) string {
		if baseline := index - len(a.result().Plans); baseline >= 0 {
			return "baseline " + draw.BaselineLetter(baseline)
		}
		return draw.PlanName(a.result(), index)
	}
	if a.view.whatIf() {
		return "the pinned plan", "the new plan"
	}
	return name(a.view.pin.index), name(a.view.selected)
}

// pinVerdict sets the selected plan against the pinned one in a sentence.
func (a *App) pinVerdict() string {
	v := &a.view
	if v.pin == nil {
		return ""
	}
	if v.pinned(v.selected) {
		return "Pinned. Now select another plan, or edit the scenario to see before and after."
	}
	pinned, selected := a.pinNames()
	return "Against " + pinned + ", " + selected + " " + reading.Verdict(v.pin.plan.Cost, v.plan.Cost, a.result().Objectives) + "."
}
