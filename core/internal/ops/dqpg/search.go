package dqpg

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/evolve"
	"github.com/planfront/planfront/core/internal/opt/pareto"
	"github.com/planfront/planfront/core/internal/opt/search"
)

// tickSteps is the work between two reports of progress: a few milliseconds.
const tickSteps = 200_000

// options say how to search.
type options struct {
	// Method is NSGA2, GA or Exact. Auto is Exact where that takes no more work than NSGA2.
	Method    api.Method
	Evolution evolve.Settings
	// Top is the number of plans to return, or zero for the whole first front.
	Top      int
	Budget   int64
	Progress func(api.Progress)
}

// plan is a selection with its costs.
type plan struct {
	Tour []Stop
	Cost pareto.Vector
	// Front counts from zero for the plans that no other beats.
	Front int
}

// named returns a cost with its two objectives named.
func named(cost pareto.Vector) api.Cost { return api.Cost{TCC: &cost[TCC], TPC: &cost[TPC]} }

type searcher struct {
	*Problem
	options
	ctx             context.Context
	best            shortlist
	steps, nextTick int64
}

// selectSites returns the best of the selections that the method tried, one per pair of
// costs. There are none if each broke a constraint. It fails with the context's
// error or, if the method is Exact, with search.ErrBudget.
func selectSites(ctx context.Context, problem *Problem, o options) ([]plan, api.SearchReport, error) {
	s := &searcher{Problem: problem, options: o, ctx: ctx, best: shortlist{top: o.Top}}
	if s.Method == api.Auto {
		s.Method = api.NSGA2
		if s.selections() <= float64(min(s.Evolution.Evaluations(), s.Budget/s.mostSteps())) {
			s.Method = api.Exact
		}
	}
	report := api.SearchReport{Method: s.Method}
	var err error
	if s.Method == api.Exact {
		report.Bound, err = 1, s.enumerate()
	} else if report.Generations, err = s.evolve(); errors.Is(err, search.ErrBudget) {
		err = nil
	}
	report.Steps = s.steps
	return s.best.ranked(), report, err
}

func (s *searcher) selections() float64 {
	product := 1.0
	for _, table := range s.Tables {
		product *= float64(len(table.Replicas))
	}
	return product
}

// tourSteps prices a tour, whose every stop takes estimates of up to all tables.
func (s *searcher) tourSteps(stops int) int64 { return int64((stops + 2) * (len(s.Tables) + 8)) }

// mostSteps is the most that one selection can take in a search of no more than a run's evaluations.
func (s *searcher) mostSteps() int64 {
	return s.tourSteps(min(len(s.Tables), len(s.Network.Sites))) + s.Evolution.Evaluations()/comparisonsPerStep
}

func (s *searcher) try(selection []catalog.SiteID) (evolve.Fitness, error) {
	tour := s.tour(selection)
	fitness := s.fitness(tour)
	s.steps += s.tourSteps(len(tour))
	if fitness.Violation == 0 {
		s.steps += s.best.offer(plan{Tour: tour, Cost: fitness.Cost})
	}
	if s.steps >= s.nextTick {
		s.nextTick = s.steps + tickSteps
		s.report(api.Progress{})
	}
	if s.steps > s.Budget {
		return fitness, cmp.Or(s.ctx.Err(), search.ErrBudget)
	}
	return fitness, s.ctx.Err()
}

func (s *searcher) report(progress api.Progress) {
	if s.Progress != nil {
		progress.Method, progress.Steps, progress.Budget = s.Method, s.steps, max(s.Budget, s.steps)
		s.Progress(progress)
	}
}

// enumerate tries every selection.
func (s *searcher) enumerate() error {
	if s.selections()*float64(s.tourSteps(1)) > float64(s.Budget) {
		return search.ErrBudget
	}
	digits, selection := make([]int, len(s.Tables)), make([]catalog.SiteID, len(s.Tables))
	for more := true; more; more = s.advance(digits) {
		for table, digit := range digits {
			selection[table] = s.Tables[table].Replicas[digit]
		}
		if _, err := s.try(selection); err != nil {
			return err
		}
	}
	return nil
}

// advance counts through the replicas as an odometer does, and reports whether any selection was left.
func (p *Problem) advance(digits []int) bool {
	for table := range digits {
		digits[table] = (digits[table] + 1) % len(p.Tables[table].Replicas)
		if digits[table] != 0 {
			return true
		}
	}
	return false
}

func (s *searcher) evolve() (generations int, err error) {
	problem := evolve.Problem[catalog.SiteID]{
		Genes: len(s.Tables), Objectives: []int{TCC, TPC}, Draw: s.anyReplica, Mutate: s.otherReplica,
		Evaluate: func(selection []catalog.SiteID) (evolve.Fitness, error) {
			s.steps += s.Evolution.SelectionSteps()
			return s.try(selection)
		},
	}
	if s.Progress != nil {
		problem.Observe = func(g evolve.Generation) { s.report(g.Progress(named)) }
	}
	if s.Method == api.GA {
		return evolve.GA(problem, s.Evolution)
	}
	return evolve.NSGA2(problem, s.Evolution)
}

func (p *Problem) anyReplica(random *rand.Rand, table int) catalog.SiteID {
	replicas := p.Tables[table].Replicas
	return replicas[random.IntN(len(replicas))]
}

func (p *Problem) otherReplica(random *rand.Rand, table int, site catalog.SiteID) catalog.SiteID {
	replicas := p.Tables[table].Replicas
	if len(replicas) == 1 {
		return site
	}
	return replicas[(slices.Index(replicas, site)+1+random.IntN(len(replicas)-1))%len(replicas)]
}
