package ui

import (
	"reflect"

	"github.com/planfront/planfront/ui/draft"
)

// mostSteps can be undone. Drafts share their texts, so a step costs only what it changed.
const mostSteps = 100

// history holds the drafts that the user has been through.
type history struct {
	steps []historyStep
	// at is the index of the step on show.
	at int
}

type historyStep struct {
	draft   draft.Draft
	example int
	// opened counts the scenarios opened so far, which tells an edit from another scenario.
	opened int
}

// record adds a step, unless it is the one on show, in place of any that were undone.
func (h *history) record(step historyStep) {
	if len(h.steps) > 0 && reflect.DeepEqual(step.draft, h.steps[h.at].draft) {
		h.steps[h.at] = step
		return
	}
	h.steps = append(h.steps[max(0, h.at+1-mostSteps):min(h.at+1, len(h.steps))], step)
	h.at = len(h.steps) - 1
}

func (h *history) reaches(steps int) bool { return h.at+steps >= 0 && h.at+steps < len(h.steps) }

// Travel undoes one change for -1, and redoes one for 1.
func (a *App) Travel(steps int) {
	if a.screen.view != nil || a.embedded || !a.history.reaches(steps) {
		return
	}
	a.history.at += steps
	step := a.history.steps[a.history.at]
	if step.opened != a.opened || step.example != a.example {
		a.leave(step.example)
	}
	a.view.fresh = a.view.fresh || step.opened != a.opened
	a.example, a.opened = step.example, step.opened
	a.dismiss()
	a.replace(step.draft)
	a.store()
	a.host.Later(a.host.ResetFields)
}
