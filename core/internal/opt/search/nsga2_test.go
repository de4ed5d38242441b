package search

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/evolve"
	"github.com/planfront/planfront/core/internal/opt/search/joins"
)

func evolving(objectives []api.Objective, population, generations int) Options {
	return Options{
		Objectives: objectives, Method: api.NSGA2, Budget: DefaultStrictBudget, MaxBytes: 1 << 30,
		Evolution: evolve.SettingsOf(api.Search{Population: population, Generations: generations}),
	}
}

func TestNSGA2NearsTheBruteForceFront(t *testing.T) {
	reached, points := 0, 0
	for seed := range uint64(21) {
		m, p := smallProblem(seed)
		if seed%7 == 6 {
			p = m.problem(m.sharing(m.block(2, chain)))
		}
		o := evolving(m.someObjectives(), 50, 40)
		r := mustRun(t, p, o)
		if r.Report.Method != api.NSGA2 || r.Report.Bound != 0 || r.Report.Generations != 40 {
			t.Fatalf("seed %d: %+v", seed, r.Report)
		}
		checkFront(t, p, o, r, everyCost(p))
		found := costsOf(p, r.Plans)
		o.Method = api.Exact
		for _, best := range costsOf(p, mustRun(t, p, o).Plans) {
			points++
			if slices.ContainsFunc(found, func(c api.Cost) bool { return covers(c, best, o.Objectives, 1.05) }) {
				reached++
			}
		}
	}
	if reached < points*95/100 {
		t.Errorf("%d of %d optimal points are matched within 5%%", reached, points)
	}
}

func eachEdge(n *Path, to catalog.SiteID, visit func(n *Path, to catalog.SiteID)) {
	visit(n, to)
	for _, input := range n.Inputs {
		eachEdge(input, n.Site, visit)
	}
}

// Hardly any random placement would keep two joined tables from most of eight sites.
func TestNSGA2RepairsGenomesThatBreakAConfinement(t *testing.T) {
	for seed := range uint64(10) {
		m := newMaker(seed, 8)
		block := m.block(12, chain)
		p := m.problem(block)
		allowed := bitset.Of(p.Model.Client(), block.Inputs[0].Replicas[0])
		block.Inputs[0].Replicas, block.Inputs[0].Confined = block.Inputs[0].Replicas[:1], allowed
		block.Block.Confined = func(tables joins.Set) Sites {
			if tables.Has(0) {
				return allowed
			}
			return nil
		}
		o := evolving(threeObjectives, 2, 1)
		r := mustRun(t, p, o)
		if r.Report.Method != api.NSGA2 {
			t.Fatalf("seed %d: none of four genomes gave a plan", seed)
		}
		for _, root := range r.Plans {
			eachEdge(root, p.Model.Client(), func(n *Path, to catalog.SiteID) {
				if (n.Tables.Has(0) || n.Operator == block.Inputs[0].ID) && !allowed.Has(to) {
					t.Errorf("seed %d: the confined table reaches site %d", seed, to)
				}
			})
		}
	}
}

func TestNSGA2KeepsToMaxAndLeftDeep(t *testing.T) {
	m := newMaker(3, 4)
	p, o := m.problem(m.block(9, chain)), evolving(threeObjectives, 30, 30)
	free := costsOf(p, mustRun(t, p, o).Plans)
	o.Max.Latency, o.LeftDeep = new(3*free[len(free)/2].Latency), true
	r := mustRun(t, p, o)
	if r.Report.Method != api.NSGA2 || len(r.Plans) == 0 {
		t.Fatalf("%d plans, %+v", len(r.Plans), r.Report)
	}
	for _, root := range r.Plans {
		if c := root.Cost(p.Model); c[cost.Latency] > *o.Max.Latency {
			t.Errorf("a plan takes %g s", c[cost.Latency])
		}
		eachEdge(root, 0, func(n *Path, _ catalog.SiteID) {
			if len(n.Inputs) == 2 && n.Inputs[0].Tables != nil && n.Inputs[1].Tables != nil {
				t.Errorf("the join of %v is bushy", slices.Collect(n.Tables.All()))
			}
		})
	}
}

func TestNSGA2LeavesTheVerdictOfImpossibleToAuto(t *testing.T) {
	m := newMaker(5, 4)
	p, o := m.problem(m.block(9, chain)), evolving(threeObjectives[:1], 2, 1)
	exact := o
	exact.Method = api.Exact
	o.Max.Latency = new(1.0001 * costsOf(p, mustRun(t, p, exact).Plans)[0].Latency)
	if r := mustRun(t, p, o); len(r.Plans) != 1 || r.Report.Method != api.Exact {
		t.Errorf("%d plans, %+v", len(r.Plans), r.Report)
	}
}

func TestNSGA2ReportsEachGenerationAndStops(t *testing.T) {
	m := newMaker(1, 4)
	p, o := m.problem(m.block(20, star)), evolving(threeObjectives, 20, 12)
	silent := mustRun(t, p, o)
	var volumes []float64
	fronts := 0
	o.Progress = func(report api.Progress, early *Result) {
		if report.Population != nil && report.Generation == len(volumes) {
			volumes = append(volumes, report.Hypervolume)
		}
		if early != nil && early.Report.Method == api.NSGA2 {
			fronts++
		}
	}
	if watched := mustRun(t, p, o); !slices.Equal(costsOf(p, watched.Plans), costsOf(p, silent.Plans)) || watched.Report != silent.Report {
		t.Error("watching changes the run")
	}
	if len(volumes) != 13 || !slices.IsSorted(volumes) || volumes[12] <= volumes[0] || fronts < 3 {
		t.Errorf("%d early fronts, with the hypervolumes %v", fronts, volumes)
	}

	o.Progress, o.Budget = nil, silent.Report.Steps/2
	if r := mustRun(t, p, o); r.Report.Generations >= 12 || r.Report.Method != api.NSGA2 || len(r.Plans) == 0 {
		t.Errorf("with half the steps: %+v", r.Report)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o = evolving(threeObjectives, 20, 100_000)
	o.Progress = func(api.Progress, *Result) { cancel() }
	if _, err := Run(ctx, p, o); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
	o.MaxBytes = 1000
	if _, err := Run(t.Context(), p, o); !errors.Is(err, ErrMemory) {
		t.Errorf("without memory: %v", err)
	}
}
