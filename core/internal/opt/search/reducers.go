package search

import (
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

const (
	// reducerShare is the part of the search's effort that each tree with reducers gets, as a divisor.
	reducerShare = 3
	// reducerSteps caps the search of one tree, in multiples of its effort.
	reducerSteps = 8
	// worthReducing is the factor by which a reduced plan must beat every known one somewhere. A reducer
	// makes a plan harder to read and more exposed to wrong estimates, so it has to gain something.
	worthReducing = 1.01
)

// tryReducers searches the problem again with semijoins, and then each of its alternatives. The
// plans that are already known prune these searches, and whatever they prove still holds after them.
func (s *searcher) tryReducers() error {
	for i, root := range append([]*Node{s.problem.Root}, s.problem.Alternatives...) {
		problem, options := *s.problem, s.Options
		problem.Root, options.Progress = root, nil
		if options.Method != api.Greedy {
			options.Method = api.Linearized
		}
		reduced := newSearcher(s.meter.ctx, &problem, options)
		reduced.fetching, reduced.known, reduced.meter.tick = true, slices.Clone(s.known), s.tick
		reduced.effort, reduced.earlier, reduced.spares = s.effort/reducerShare, slices.Clone(s.known), s.spares
		reduced.meter.limit, reduced.recall = min(s.Budget, reducerSteps*reduced.effort), s.recall
		if i == 0 {
			reduced.leads, _ = s.known.Thinned(&s.order, leadingPlans)
			reduced.orderings = s.orderings
		}
		if err := reduced.search(); err != nil {
			return err
		}
		s.keepReduced(reduced.known, reduced.earlier)
		if s.meter.steps += reduced.meter.steps; !Strict(s.Method) && s.meter.left() <= 0 && len(s.known) > 0 {
			break
		}
	}
	return nil
}

// search is Run without baselines and reducers.
func (s *searcher) search() error {
	rough, err := s.roughSpace()
	if err != nil {
		return err
	}
	space, err := s.widen(rough)
	if err != nil {
		return err
	}
	if err := s.explore(space); err != nil {
		return err
	}
	return s.rescue()
}

// keepReduced adds the plans that gain enough over those that were known before.
func (s *searcher) keepReduced(found, before pareto.Front[*Path]) {
	near := s.order.Within(worthReducing)
	for i := range found {
		// A known plan that breaks Max is no substitute for one that keeps to it.
		p := &found[i]
		if stand := before.Covering(&near, &p.Cost); stand == nil || !s.withinMax(&stand.Cost) && s.withinMax(&p.Cost) {
			s.known.Keep(&s.order, &p.Cost, p.Value)
			s.unreported = true
		}
	}
}

func (s *searcher) withinMax(c *cost.Vector) bool {
	return !slices.ContainsFunc(api.Objectives(), func(objective api.Objective) bool {
		most := s.Max.Of(objective)
		return most != nil && pareto.Less(*most, cost.Named(*c).Of(objective))
	})
}
