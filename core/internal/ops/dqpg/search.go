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

// plan is a selection with its costs.
type plan struct {
	Tour []Stop
	Cost pareto.Vector
	// Front counts from zero for the plans that no other beats.
	Front int
	// beaten counts the plans that the shortlist has found to beat it.
	beaten int
}

// named returns a cost with its two objectives named.
func named(cost pareto.Vector) api.Cost { return api.Cost{TCC: &cost[TCC], TPC: &cost[TPC]} }

type searcher struct {
	*innerJoin
	ctx      context.Context
	progress func(api.Progress)
	// method is NSGA2, GA or Exact. Auto is Exact where that takes no more work than NSGA2.
	method    api.Method
	evolution evolve.Settings
	best      shortlist

	steps, budget, nextTick int64
}

// run returns the best of the selections that the method tried, one per pair of
// costs. There are none if each broke a constraint. It fails with the context's
// error or, if the method is Exact, with search.ErrBudget.
func (s *searcher) run() ([]plan, api.SearchReport, error) {
	if s.method == api.Auto {
		s.method = api.NSGA2
		if s.selections() <= float64(min(s.evolution.Evaluations(), s.budget/s.mostSteps())) {
			s.method = api.Exact
		}
	}
	report := api.SearchReport{Method: s.method}
	var err error
	if s.method == api.Exact {
		report.Bound, err = 1, s.enumerate()
	} else if report.Generations, err = s.evolve(); errors.Is(err, search.ErrBudget) {
		err = nil
	}
	report.Steps = s.steps
	return s.best.ranked(), report, err
}

func (s *searcher) selections() float64 {
	product := 1.0
	for _, table := range s.tables {
		product *= float64(len(table.replicas))
	}
	return product
}

// tourSteps prices a tour, whose every stop takes estimates of up to all tables.
func (s *searcher) tourSteps(stops int) int64 { return int64((stops + 2) * (len(s.tables) + 8)) }

// mostSteps is the most that one selection can take in a search of no more than a run's evaluations.
func (s *searcher) mostSteps() int64 {
	return s.tourSteps(min(len(s.tables), len(s.problem.Network.Sites))) + s.evolution.Evaluations()/comparisonsPerStep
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
	if s.steps > s.budget {
		return fitness, cmp.Or(s.ctx.Err(), search.ErrBudget)
	}
	return fitness, s.ctx.Err()
}

func (s *searcher) report(progress api.Progress) {
	if s.progress != nil {
		progress.Method, progress.Steps, progress.Budget = s.method, s.steps, max(s.budget, s.steps)
		s.progress(progress)
	}
}

// enumerate tries every selection.
func (s *searcher) enumerate() error {
	if s.selections()*float64(s.tourSteps(1)) > float64(s.budget) {
		return search.ErrBudget
	}
	digits, selection := make([]int, len(s.tables)), make([]catalog.SiteID, len(s.tables))
	for more := true; more; more = s.advance(digits) {
		for table, digit := range digits {
			selection[table] = s.tables[table].replicas[digit]
		}
		if _, err := s.try(selection); err != nil {
			return err
		}
	}
	return nil
}

// advance counts through the replicas as an odometer does, and reports whether any selection was left.
func (q *innerJoin) advance(digits []int) bool {
	for table := range digits {
		digits[table] = (digits[table] + 1) % len(q.tables[table].replicas)
		if digits[table] != 0 {
			return true
		}
	}
	return false
}

func (s *searcher) evolve() (generations int, err error) {
	problem := evolve.Problem[catalog.SiteID]{
		Genes: len(s.tables), Objectives: []int{TCC, TPC}, Draw: s.anyReplica, Mutate: s.otherReplica,
		Evaluate: func(selection []catalog.SiteID) (evolve.Fitness, error) {
			s.steps += s.evolution.SelectionSteps()
			return s.try(selection)
		},
	}
	if s.progress != nil {
		problem.Observe = func(g evolve.Generation) { s.report(g.Progress(named)) }
	}
	if s.method == api.GA {
		return evolve.GA(problem, s.evolution)
	}
	return evolve.NSGA2(problem, s.evolution)
}

func (q *innerJoin) anyReplica(random *rand.Rand, table int) catalog.SiteID {
	replicas := q.tables[table].replicas
	return replicas[random.IntN(len(replicas))]
}

func (q *innerJoin) otherReplica(random *rand.Rand, table int, site catalog.SiteID) catalog.SiteID {
	replicas := q.tables[table].replicas
	if len(replicas) == 1 {
		return site
	}
	return replicas[(slices.Index(replicas, site)+1+random.IntN(len(replicas)-1))%len(replicas)]
}
