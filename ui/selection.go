package ui

import (
	"reflect"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/kit"
)

// wantedPlace is a link's selection, with the scenario whose plans it counts.
type wantedPlace struct {
	draft.Selection
	scenario api.Scenario
}

// selection returns the reader's place, for a link. It is empty while the result on view answers another draft.
func (a *App) selection() draft.Selection {
	v := &a.view
	if a.wanting() {
		return v.wanted.Selection
	}
	if v.answer == nil || a.stale() {
		return draft.Selection{}
	}
	s := draft.Selection{Plan: v.selected, Limits: v.limits}
	if v.pin != nil && !v.whatIf() {
		s.Compared = new(v.pin.index)
	}
	if v.axesChosen {
		s.X, s.Y = draft.Axis(v.x), draft.Axis(v.y)
	}
	return s
}

// restore goes to a place in the result of the scenario that has just been loaded, ignoring whatever that result lacks.
func (a *App) restore(s draft.Selection) { a.view.wanted = &wantedPlace{s, a.scenario} }

func (a *App) wanting() bool {
	return a.view.wanted != nil && reflect.DeepEqual(a.view.wanted.scenario, a.scenario)
}

// goToWanted applies a link's selection to each early front, and for the last time to the final one.
func (a *App) goToWanted() {
	v := &a.view
	if !a.wanting() {
		v.wanted = nil
		return
	}
	s := v.wanted.Selection
	if slices.Contains(api.Objectives(), s.X.Objective) && slices.Contains(api.Objectives(), s.Y.Objective) {
		v.x, v.y, v.axesChosen = draw.Axis(s.X), draw.Axis(s.Y), true
	}
	v.limits, v.pin, v.chosen = v.front.Usable(s.Limits), nil, 0
	if v.front.Has(s.Plan) {
		v.chosen, v.selected = s.Plan, s.Plan
	} else {
		v.selected = v.allowed()
	}
	if s.Compared != nil && v.front.Has(*s.Compared) {
		a.pinPlan(*s.Compared)
		v.tab = compareTab
	}
	a.host.Later(func() {
		if a.status.phase == kit.Done {
			v.wanted = nil
		}
	})
}
