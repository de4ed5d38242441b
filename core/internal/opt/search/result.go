package search

import (
	"math"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

func (s *searcher) result() *Result {
	plans, bound := s.affordable(), s.bound
	plans.Sort(&s.wanted)
	if !Strict(s.Method) && len(plans) > MaxPlans {
		var loss float64
		plans, loss = plans.Thinned(&s.wanted, MaxPlans)
		plans.Sort(&s.wanted)
		bound *= loss
	}
	r := &Result{Least: s.known.Floor(), Exhaustive: s.bound != 0, Report: api.SearchReport{Method: s.running, Steps: s.meter.steps}}
	switch {
	case s.bound == 0:
		r.Report.Method = s.unproven
	case Strict(s.Method):
		r.Report.Method = s.Method
	case bound == 1:
		r.Report.Method = api.Exact
	default:
		r.Report.Method = api.Approximate
	}
	// A plan just within Max may have been matched only by one just past it.
	if s.bound != 0 && !math.IsInf(bound, 0) && (s.bound == 1 || s.Max == api.Max{}) {
		r.Report.Bound = bound
	}
	for _, p := range plans {
		r.Plans = append(r.Plans, p.Value)
	}
	return r
}

// affordable returns the front of the known plans that keep to Max.
func (s *searcher) affordable() pareto.Front[*Path] {
	if s.Max == (api.Max{}) {
		return slices.Clone(s.known)
	}
	var front pareto.Front[*Path]
	for _, p := range s.known {
		if s.withinMax(&p.Cost) {
			front.Keep(&s.wanted, &p.Cost, p.Value)
		}
	}
	return front
}

func (s *searcher) tick() {
	if s.Progress == nil {
		return
	}
	var early *Result
	if s.unreported && s.meter.steps >= s.nextEarly {
		// Writing a front out takes time too, so they come ever more rarely.
		s.nextEarly = s.meter.steps * 3 / 2
		if early, s.unreported = s.result(), false; len(early.Plans) == 0 {
			early = nil
		}
	}
	s.Progress(api.Progress{Method: s.running, Steps: s.meter.steps, Budget: max(s.Budget, s.meter.steps)}, early)
}
