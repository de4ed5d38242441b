package search

import (
	"math"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

func (s *searcher) result() *Result {
	plans, bound := s.frontWithinMax(), s.bound
	plans.Sort(&s.wanted)
	if !Strict(s.Method) && len(plans) > MaxPlans {
		var loss float64
		plans, loss = plans.Thinned(&s.wanted, MaxPlans)
		plans.Sort(&s.wanted)
		bound *= loss
	}
	r := &Result{Ideal: s.known.LowerBound(), Exhaustive: s.bound != 0, Report: api.SearchReport{Steps: s.budget.spent}}
	switch {
	case s.bound == 0:
		r.Report.Method = s.heuristic
	case Strict(s.Method):
		r.Report.Method = s.Method
	default:
		r.Report.Method = methodOf(bound)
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

// frontWithinMax returns the front of the known plans that keep to Max.
func (s *searcher) frontWithinMax() pareto.Front[*Path] {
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

func (s *searcher) withinMax(c *cost.Vector) bool { return s.excess(c) == 0 }

// excess sums, over the limits of Max, the share of the cost that lies past each.
func (s *searcher) excess(c *cost.Vector) float64 {
	total := 0.0
	for dimension, objective := range api.Objectives() {
		if most := s.Max.Of(objective); most != nil && pareto.Less(*most, c[dimension]) {
			total += 1 - *most/c[dimension]
		}
	}
	return total
}

// tick reports progress, with an early front if one is due.
func (s *searcher) tick() {
	if s.Progress == nil {
		return
	}
	var early *Result
	if s.unreported && s.budget.spent >= s.nextEarly {
		// Writing a front out takes time too, so they come ever more rarely.
		s.nextEarly = s.budget.spent * 3 / 2
		early, s.unreported = s.result(), false
		if len(early.Plans) == 0 {
			early = nil
		}
	}
	s.Progress(api.Progress{Method: s.running, Steps: s.budget.spent, Budget: max(s.Budget, s.budget.spent)}, early)
}
