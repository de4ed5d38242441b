package search

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/evolve"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

// gene holds the choices for one operator, or for the join that one link of a
// block makes. Each is read modulo the number of options, so every genome means something.
type gene struct {
	// rank orders a block's links.
	rank uint32
	// site is one of the three wishes below, or else numbers a site.
	site uint16
	// way is zero for a plain scan or join, and otherwise numbers any of the steps.
	way uint16
}

// Sites given in relation to a neighbour stay sensible when the order changes around them.
const (
	withConsumer = iota
	withLargerInput
	withSmallerInput
	wishes
)

func randomGene(random *rand.Rand, _ int) gene {
	g := gene{rank: random.Uint32(), site: uint16(random.IntN(wishes + 1))}
	if g.site == wishes {
		g.site += uint16(random.IntN(1 << 15))
	}
	if random.IntN(2) == 0 {
		g.way = uint16(random.Uint32())
	}
	return g
}

// mutateGene draws each of a gene's choices anew or not, and at least one.
func mutateGene(random *rand.Rand, position int, g gene) gene {
	fresh, changes := randomGene(random, position), 1+random.IntN(7)
	if changes&1 != 0 {
		g.rank = fresh.rank
	}
	if changes&2 != 0 {
		g.site = fresh.site
	}
	if changes&4 != 0 {
		g.way = fresh.way
	}
	return g
}

// evolution is a run of NSGA-II. The searcher's known plans are the front of all that it has tried.
type evolution struct {
	*searcher
	// trees are the query's own operators, then its alternatives. If there are any, the last gene picks among them.
	trees []*tree
	genes int
	// generations counts those completed, and nextEarly is the first that may report a front.
	generations, nextEarly int
	// changed is set while Progress has not seen the known plans.
	changed bool
}

// runNSGA2 is Run for the method NSGA2. Only the population's size can exceed the memory limit.
func runNSGA2(ctx context.Context, problem *Problem, options Options) (*Result, error) {
	e := newEvolution(newSearcher(ctx, problem, options))
	if bytesOf[gene](e.genes)*int64(2*e.Evolution.Population) > options.MaxBytes {
		return nil, ErrMemory
	}
	species := evolve.Problem[gene]{Genes: e.genes, Draw: randomGene, Mutate: mutateGene, Evaluate: e.evaluate}
	for _, objective := range options.Objectives {
		species.Objectives = append(species.Objectives, slices.Index(api.Objectives(), objective))
	}
	if e.Progress != nil {
		species.Observe = e.observe
	}
	var err error
	if e.generations, err = evolve.NSGA2(species, e.Evolution); err != nil && !errors.Is(err, ErrBudget) {
		return nil, err
	}
	if len(e.known) == 0 {
		// Chance proves nothing. Another method must find a plan, or tell why there is none.
		options.Method, options.Budget = api.Auto, min(options.Budget, DefaultBudget)
		return Run(ctx, problem, options)
	}
	result := e.front()
	result.Baselines, err = baselinesOf(ctx, problem, options)
	return result, err
}

func newEvolution(s *searcher) *evolution {
	e := &evolution{searcher: s}
	s.running, s.unproven, s.hosts = api.NSGA2, api.NSGA2, len(s.problem.Sites)
	roots := []*Node{s.problem.Root}
	if s.Reducers {
		roots = append(roots, s.problem.Alternatives...)
	}
	for _, root := range roots {
		t := newTree(root, s.LeftDeep, remembered/len(roots))
		e.trees, e.genes = append(e.trees, t), max(e.genes, t.genes)
	}
	if len(e.trees) > 1 {
		e.genes++
	}
	return e
}

// baselinesOf finds the baselines apart from the run, whose front would otherwise start from them.
func baselinesOf(ctx context.Context, problem *Problem, options Options) ([]*Path, error) {
	if len(options.Baselines) == 0 {
		return nil, nil
	}
	found, err := Run(ctx, problem, Options{
		Objectives: []api.Objective{api.Latency}, Method: api.Auto, LeftDeep: options.LeftDeep, Baselines: options.Baselines,
		Budget: min(options.Budget, DefaultBudget) / 10, MaxBytes: options.MaxBytes,
	})
	if err != nil {
		return nil, err
	}
	return found.Baselines, nil
}

func (e *evolution) evaluate(genome []gene) (evolve.Fitness, error) {
	t := e.trees[int(genome[e.genes-1].rank%uint32(len(e.trees)))]
	space, genes, err := t.express(genome, e.Reducers, &e.meter)
	if err != nil {
		return evolve.Fitness{}, err
	}
	s := newSiter(e.place(space, e.problem.Sites), genes)
	root, placed := s.deliver(space.root(), e.problem.Model.Client())
	fitness := evolve.Fitness{Cost: root.cost, Violation: e.excess(&root.cost)}
	if !placed {
		// The more of a plan that can be placed, the nearer it is to one that works.
		fitness.Violation = float64(len(api.Objectives()) + len(space.groups) - s.placedGroups())
	}
	if fitness.Violation == 0 && e.known.Covering(&e.wanted, &root.cost) == nil {
		e.keep(s.plan(root), &root.cost)
	}
	return fitness, e.meter.spend(s.spent + e.Evolution.SelectionSteps() + int64(len(genome)) + int64(len(e.known)/16))
}

// excess sums, over the limits of Max, the share of the cost that lies past each.
func (e *evolution) excess(c *cost.Vector) float64 {
	total := 0.0
	for dimension, objective := range api.Objectives() {
		if most := e.Max.Of(objective); most != nil && pareto.Less(*most, c[dimension]) {
			total += 1 - *most/c[dimension]
		}
	}
	return total
}

func (e *evolution) keep(root *Path, c *cost.Vector) {
	e.known.Keep(&e.wanted, c, root)
	if e.changed = true; len(e.known) > 2*MaxPlans {
		e.known, _ = e.known.Thinned(&e.wanted, 3*MaxPlans/2)
	}
}

// observe reports a generation. Fronts take long to write out, so they come at growing intervals.
func (e *evolution) observe(g evolve.Generation) {
	const longestInterval = 20
	var early *Result
	if e.generations = g.Number; e.changed && g.Number >= e.nextEarly {
		early, e.changed, e.nextEarly = e.front(), false, g.Number+min(1+g.Number/2, longestInterval)
	}
	report := g.Progress(cost.Named)
	report.Method, report.Steps, report.Budget = api.NSGA2, e.meter.steps, e.Budget
	e.Progress(report, early)
}

func (e *evolution) front() *Result {
	result := e.result()
	result.Report.Generations = e.generations
	return result
}
