package ui

import (
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
)

// selection returns the reader's place, for a link. It is empty while the result on view answers another draft.
func (a *App) selection() draft.Selection {
	v := &a.view
	if v.wanted != nil {
		return *v.wanted
	}
	if v.answer == nil || a.stale() {
		return draft.Selection{}
	}
	s := draft.Selection{Plan: v.selected}
	if v.axesChosen {
		s.X, s.Y = draft.Axis(v.x), draft.Axis(v.y)
	}
	return s
}

// restore goes to a place in the next result, ignoring whatever that result lacks. Call it after load.
func (a *App) restore(s draft.Selection) { a.view.wanted = &s }

func (a *App) applySelection(s draft.Selection) {
	v := &a.view
	if slices.Contains(api.Objectives(), s.X.Objective) && slices.Contains(api.Objectives(), s.Y.Objective) {
		v.x, v.y, v.axesChosen = draw.Axis(s.X), draw.Axis(s.Y), true
	}
	if s.Plan >= 0 && s.Plan < len(draw.Choices(a.result())) {
		a.showPlan(s.Plan)
	}
}
