package results

import (
	"reflect"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
)

// wantedPlace is a link's selection, with the scenario whose plans it counts.
type wantedPlace struct {
	draft.Selection
	scenario api.Scenario
}

// Selection returns the reader's place, for a link. It is empty while the result on view answers another draft.
func (r *Results) Selection() draft.Selection {
	if r.wanting() {
		return r.wanted.Selection
	}
	if !r.current {
		return draft.Selection{}
	}
	s := draft.Selection{Plan: r.plan.index, Limits: r.limits}
	if r.pin != nil && !r.whatIf() {
		s.Compared = new(r.pin.index)
	}
	if r.plot.axesChosen {
		s.X, s.Y = draft.Axis(r.plot.x), draft.Axis(r.plot.y)
	}
	return s
}

// Restore goes to a place in each front of the scenario that has just been loaded, ignoring whatever that front lacks.
func (r *Results) Restore(s draft.Selection) { r.wanted = &wantedPlace{s, r.doc.Scenario} }

func (r *Results) wanting() bool {
	return r.wanted != nil && reflect.DeepEqual(r.wanted.scenario, r.doc.Scenario)
}

// goToWanted applies a link's selection to the answer, and returns the plan to show.
func (r *Results) goToWanted() int {
	s, front := r.wanted.Selection, r.answer.front
	if slices.Contains(api.Objectives(), s.X.Objective) && slices.Contains(api.Objectives(), s.Y.Objective) {
		r.plot.x, r.plot.y, r.plot.axesChosen = draw.Axis(s.X), draw.Axis(s.Y), true
	}
	r.selection = selection{limits: front.Usable(s.Limits)}
	if s.Compared != nil && front.Has(*s.Compared) {
		r.pin, r.tab = newPin(r.answer, *s.Compared), compareTab
	}
	if !front.Has(s.Plan) {
		return r.allowed(front)
	}
	r.chosen = s.Plan
	return s.Plan
}
