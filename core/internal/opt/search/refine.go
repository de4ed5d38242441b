package search

import (
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

// refine searches a space in passes with ever smaller factors. A coarse pass is
// cheap, and its plans let the next one discard most of the space unseen. When a
// limit stops a pass, the front and the bound of the one before still stand.
func (s *searcher) refine(space *space) error {
	hosts := s.refiningHosts(space)
	p := s.place(space, hosts)
	proves := space.complete && len(hosts) == len(s.problem.Sites)
	if s.hosts = max(s.hosts, len(hosts)); !proves {
		s.running = s.unproven
	}
	if len(s.Objectives) == 1 {
		return s.solveOnce(p, proves)
	}
	factors := s.factors(&p, proves)
	bounds, err := newBounds(&p, s.pruner(nil, factors[len(factors)-1]), &s.meter)
	if err != nil {
		return err
	}
	pass, err := newPass(p, &s.meter, s.spares)
	if err != nil {
		return err
	}
	pass.forgetful = !space.complete
	var last *pruner
	for _, factor := range factors {
		if proves && !Strict(s.Method) {
			s.running = methodOf(factor)
		}
		before := s.meter.steps
		last = s.pruner(bounds, factor)
		points, err := s.learn(pass, last.order, last)
		if err != nil {
			return err
		}
		if proves {
			s.prove(factor, points)
		}
		if !Strict(s.Method) && s.settled(factor, s.meter.steps-before) {
			break
		}
	}
	return s.pinStages(pass, last.order, last)
}

// refiningHosts returns the sites at which refine can afford to run operators.
func (s *searcher) refiningHosts(space *space) []catalog.SiteID {
	const frontPasses = 6
	switch {
	case Strict(s.Method):
		return s.problem.Sites
	case len(s.Objectives) == 1:
		return s.affordableHosts(space, s.meter.left())
	}
	return s.affordableHosts(space, s.meter.left()/frontPasses)
}

// solveOnce handles one objective, where every front is a single point and a factor saves nothing.
func (s *searcher) solveOnce(p placement, proves bool) error {
	restore := func() {}
	if !Strict(s.Method) {
		restore = s.meter.unlimited()
	}
	pass, err := newPass(p, &s.meter, s.spares)
	if err != nil {
		return err
	}
	points, err := s.learn(pass, s.order, nil)
	if restore(); err != nil || !proves {
		return err
	}
	s.prove(1, points)
	return s.pinStages(pass, s.order, nil)
}

// pruner returns one that discards what the known plans cover within a factor.
func (s *searcher) pruner(bounds *bounds, factor float64) *pruner {
	known, _ := s.known.Thinned(&s.order, prunerPlans)
	return &pruner{bounds: bounds, order: s.order.Within(factor), known: slices.Clone(known)}
}

// factors returns the factor of each pass.
func (s *searcher) factors(p *placement, proves bool) []float64 {
	// Below the default bound pruning gives out, and a pass takes about this much per step and host.
	const fineSteps = 32
	finest := 1.0
	switch {
	case !p.complete && s.spreading:
		// The front so far prunes as well as coarser passes would.
		return []float64{1.03}
	case !p.complete:
		return []float64{1.3, 1.1, 1.03}
	case s.Method == api.Approximate:
		finest = s.Bound
	case s.Method == api.Exact:
	case s.fetching:
		finest = worthReducing
	case fineSteps*int64(len(p.steps))*int64(len(p.hosts)) > s.effort:
		// The last few per cent are worth having only where they come quickly.
		finest = DefaultBound
	case !proves:
		finest = worthReducing
	}
	return append(slices.DeleteFunc([]float64{1.5, 1.15, 1.05, 1.01}, func(factor float64) bool { return factor <= finest }), finest)
}

func methodOf(factor float64) api.Method {
	if factor == 1 {
		return api.Exact
	}
	return api.Approximate
}

// settled reports whether a finer pass than the last is pointless: it could not
// finish, or its extra plans would be thinned away.
func (s *searcher) settled(factor float64, lastSteps int64) bool {
	growth := int64(2)
	if s.bound == 0 {
		// Without floors, fronts grow faster from pass to pass.
		growth = 4
	}
	return len(s.known) > MaxPlans && (factor <= DefaultBound || s.bound == 0) || growth*lastSteps > s.meter.left()
}

// prove records the bound after a pass over every possible plan. A plan is either
// pruned, and so covered within the factor, or no better than some point's floor.
// The known plans cover those floors within the factor too, unless the readers
// of a stage disagreed.
func (s *searcher) prove(factor float64, points front) {
	s.bound = factor
	for i := 0; s.shared && i < len(points); i++ {
		if needed := s.known.Factor(&s.order, &points[i].Floor); pareto.Less(s.bound, needed) {
			s.bound = needed
		}
	}
}
