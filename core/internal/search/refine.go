package search

import (
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/pareto"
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
	bounds, err := newBounds(&p, &s.meter)
	if err != nil {
		return err
	}
	pass, err := newPass(p, &s.meter)
	if err != nil {
		return err
	}
	var last *pruner
	for _, factor := range s.factors(proves) {
		if proves && !Strict(s.Method) {
			s.running = methodOf(factor)
		}
		before, order := s.meter.steps, s.order.Within(factor)
		known, _ := s.known.Thinned(&s.order, prunerPlans)
		last = &pruner{bounds: bounds, order: order, known: slices.Clone(known)}
		points, err := s.learn(pass, order, last)
		if err != nil {
			return err
		}
		if proves {
			s.prove(factor, points)
		}
		if !Strict(s.Method) && s.settled(&p, factor, s.meter.steps-before) {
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
	pass, err := newPass(p, &s.meter)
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

// factors returns the factor of each pass.
func (s *searcher) factors(proves bool) []float64 {
	ladder := []float64{1.5, 1.15, 1.05, 1.01}
	switch {
	case s.Method == api.Approximate:
		return append(slices.DeleteFunc(ladder, func(factor float64) bool { return factor <= s.Bound }), s.Bound)
	case proves:
		return append(ladder, 1)
	}
	return ladder
}

func methodOf(factor float64) api.Method {
	if factor == 1 {
		return api.Exact
	}
	return api.Approximate
}

// settled reports whether a finer pass than the last is pointless: it could not
// finish, or its extra plans would be thinned away.
func (s *searcher) settled(p *placement, factor float64, lastSteps int64) bool {
	// Below the default bound pruning gives out, and a pass takes about this much per step and host.
	const fineSteps = 32
	next := 2 * lastSteps
	if factor <= DefaultBound {
		// That last few per cent is worth having only where it comes quickly.
		if next = max(next, fineSteps*int64(len(p.steps))*int64(len(p.hosts))); next > s.effort {
			return true
		}
	}
	return len(s.known) > MaxPlans || next > s.meter.left()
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
