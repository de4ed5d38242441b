package search

import (
	"github.com/planfront/planfront/core/api"
)

const (
	// reducerShare is the part of the budget that reducers may take, as a divisor.
	reducerShare = 5
	// leastReducerSteps is what they may take however quick the search without them was.
	leastReducerSteps = 5_000_000
)

// tryReducers searches the problem again with semijoins, and then each of its alternatives. The
// plans that are already known prune these searches, and whatever they prove still holds after them.
func (s *searcher) tryReducers() error {
	roots := append([]*Node{s.problem.Root}, s.problem.Alternatives...)
	left := min(min(s.Budget, DefaultBudget)/reducerShare, max(s.meter.steps, leastReducerSteps))
	for i, root := range roots {
		problem, options := *s.problem, s.Options
		problem.Root, options.Budget, options.Progress = root, left/int64(len(roots)-i), nil
		if options.Method != api.Greedy {
			options.Method = api.Auto
		}
		reduced := newSearcher(s.meter.ctx, &problem, options)
		reduced.fetching, reduced.known, reduced.meter.tick = true, s.known, s.tick
		space, err := reduced.reducerSpace()
		if err == nil {
			err = reduced.refine(space)
		}
		if err != nil && !exhausted(err) {
			return err
		}
		s.known, s.unreported = reduced.known, true
		s.meter.steps += reduced.meter.steps
		if left -= reduced.meter.steps; left <= 0 && len(s.known) > 0 {
			break
		}
	}
	return nil
}

func (s *searcher) reducerSpace() (*space, error) {
	if s.Method == api.Greedy {
		return s.greedySpace()
	}
	return s.affordableSpace()
}
