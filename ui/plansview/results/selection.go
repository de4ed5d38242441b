package results

import (
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/reading"
)

// selection is the plan on show, the limits that it should meet, and the plan that is pinned beside it.
type selection struct {
	plan *Plan
	// chosen is the reader's own choice, which the limits may have moved plan off.
	chosen int
	limits api.Max
	pin    *pin
}

// pin is a plan that is kept for comparison. It outlives edits of its scenario, which makes it a what-if.
type pin struct {
	*Plan
	// front holds the costs of its answer's plans.
	front []api.Cost
	// edits lead from its scenario to the one on view.
	edits []string
}

func newPin(a *answer, index int) *pin { return &pin{Plan: a.read(index), front: draw.Costs(a.Plans)} }

// moveTo pins another plan of the same answer.
func (p *pin) moveTo(index int) { p.Plan = p.answer.read(index) }

// carry takes the selection from one answer to the next, and returns the plan to show there.
func (s *selection) carry(last, next *answer) int {
	s.limits = next.front.Usable(s.limits)
	if s.pin == nil {
		s.chosen = min(s.chosen, len(next.Plans)-1)
		return s.allowed(next.front)
	}
	s.chosen = counterpart(last, next, s.chosen)
	s.pin.edits = reading.Edits(s.pin.answer.scenario, next.scenario)
	// If the edits have been undone, the pin is one of the new plans again.
	if index := next.front.Find(s.pin.Plan.Plan); len(s.pin.edits) == 0 && index >= 0 {
		s.pin = newPin(next, index)
	}
	return s.allowed(next.front)
}

// counterpart returns the plan of the next answer that stands where one stood in the last: the fastest for the fastest, and so on.
func counterpart(last, next *answer, index int) int {
	if baseline := index - len(last.Plans); baseline >= 0 {
		same := slices.IndexFunc(next.Baselines, func(p api.Plan) bool { return p.Name == last.Baselines[baseline].Name })
		if same >= 0 {
			return len(next.Plans) + same
		}
	}
	if index == 0 || !slices.Equal(last.Objectives, next.Objectives) {
		return 0
	}
	return next.front.Nearest(last.front.Standing(index), api.Max{})
}

// allowed returns the chosen plan if it meets the limits or none does, and else the nearest that meets them.
func (s *selection) allowed(front *reading.Front) int {
	if !draw.Within(front.Plan(s.chosen).Cost, s.limits) {
		if nearest := front.Nearest(front.Standing(s.chosen), s.limits); nearest >= 0 {
			return nearest
		}
	}
	return s.chosen
}

// whatIf reports whether the pinned plan belongs to an earlier answer.
func (s *selection) whatIf() bool { return s.pin != nil && s.pin.answer != s.plan.answer }

// pinned reports whether a plan on view is the pinned one.
func (s *selection) pinned(index int) bool {
	return s.pin != nil && !s.whatIf() && s.pin.index == index
}

// pinNames returns what sentences call the pinned plan and the selected one.
func (s *selection) pinNames() (pinned, selected string) {
	if s.whatIf() {
		return "the pinned plan", "the new plan"
	}
	return s.pin.noun(), s.plan.noun()
}

// pinVerdict sets the selected plan against the pinned one in a sentence.
func (s *selection) pinVerdict() string {
	if s.pin == nil {
		return ""
	}
	if s.pinned(s.plan.index) {
		return "Pinned. Now select another plan, or edit the scenario to see before and after."
	}
	pinned, selected := s.pinNames()
	return "Against " + pinned + ", " + selected + " " + reading.Verdict(s.pin.Cost, s.plan.Cost, s.plan.answer.Objectives) + "."
}
