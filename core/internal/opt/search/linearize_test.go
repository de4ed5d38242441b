package search

import (
	"slices"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/search/joins"
)

func binaryTree(earlier, later int) bool { return earlier == (later-1)/2 }

func leastOf(r *Result, objective api.Objective) float64 { return cost.Named(r.Ideal).Of(objective) }

func TestLinearizedComesCloseToTheOptimum(t *testing.T) {
	for seed := range uint64(12) {
		m := newMaker(seed, 3)
		p := m.problem(m.block(11, []shape{chain, star, binaryTree}[seed%3]))
		// The budget is too small for all orders.
		found := mustRun(t, p, Options{Objectives: threeObjectives, Method: api.Linearized, Budget: 180_000})
		if found.Report.Method != api.Linearized || found.Report.Bound != 0 || found.Exhaustive {
			t.Fatalf("seed %d reports %+v", seed, found.Report)
		}
		for _, objective := range threeObjectives {
			exact := mustRun(t, p, Options{Objectives: []api.Objective{objective}, Method: api.Exact, Budget: DefaultStrictBudget})
			if ratio := leastOf(found, objective) / leastOf(exact, objective); ratio < 1-1e-9 || ratio > 1.2 {
				t.Errorf("seed %d: %.3f times the least %s", seed, ratio, objective)
			}
		}
	}
}

func TestAFrontReachesWhatEachObjectiveDoesAlone(t *testing.T) {
	p := blockProblem(30, 4, binaryTree)
	front := mustRun(t, p, Options{Objectives: threeObjectives, Method: api.Auto, Budget: 5e6})
	for _, objective := range threeObjectives {
		alone := mustRun(t, p, Options{Objectives: []api.Objective{objective}, Method: api.Auto, Budget: 5e6})
		if leastOf(front, objective) > leastOf(alone, objective)*(1+1e-9) {
			t.Errorf("%s: the front has %g, a search for it alone %g", objective, leastOf(front, objective), leastOf(alone, objective))
		}
	}
}

func isLeftDeep(n *Path) bool {
	return len(n.Inputs) == 0 || len(n.Inputs[1].Inputs) == 0 && isLeftDeep(n.Inputs[0])
}

func TestLeftDeepPlansAddOneTableAtATime(t *testing.T) {
	for _, method := range []api.Method{api.Auto, api.Exact, api.Greedy, api.Linearized} {
		m := newMaker(3, 3)
		p := m.problem(m.block(9, binaryTree))
		m.allowSemijoins(p.Root)
		for _, leftDeep := range []bool{true, false} {
			r := mustRun(t, p, Options{Objectives: threeObjectives, Method: method, Budget: 2e6, Reducers: true, LeftDeep: leftDeep, Baselines: p.Sites[:1]})
			if bushy := slices.ContainsFunc(append(r.Plans, r.Baselines...), func(n *Path) bool { return !isLeftDeep(n) }); bushy == leftDeep {
				t.Errorf("%s with LeftDeep %t: a bushy plan is %t", method, leftDeep, bushy)
			}
		}
	}
}

func TestAPlanIsFoundAtASiteThatTheSearchGaveUp(t *testing.T) {
	p := blockProblem(25, 30, binaryTree)
	last := p.Sites[len(p.Sites)-1]
	for _, table := range p.Root.Inputs {
		table.Replicas, table.Confined = []catalog.SiteID{last}, bitset.Of(last)
	}
	for _, method := range []api.Method{api.Auto, api.Greedy, api.Linearized} {
		if r := mustRun(t, p, Options{Objectives: threeObjectives, Method: method, Budget: 1e5}); len(r.Plans) == 0 {
			t.Errorf("%s finds no plan", method)
		}
	}
}

func TestAPlanIsFoundInAnOrderThatCostsTooMuchToBeChosen(t *testing.T) {
	// The two ends of a chain must each stay at their site until they have met the whole of their half.
	const tables = 24
	p := blockProblem(tables, 2, chain)
	halves := [2]joins.Set{upTo(tables / 2), upTo(tables).Without(upTo(tables / 2))}
	ends := [2]int{0, tables - 1}
	p.Root.Block.Confined = func(set joins.Set) (sites Sites) {
		for site, end := range ends {
			if set.Has(end) && !halves[site].SubsetOf(set) {
				sites = Intersect(sites, bitset.Of(catalog.SiteID(site)))
			}
		}
		return sites
	}
	for site, end := range ends {
		p.Root.Inputs[end].Replicas, p.Root.Inputs[end].Confined = []catalog.SiteID{catalog.SiteID(site)}, bitset.Of(catalog.SiteID(site))
	}
	r := mustRun(t, p, Options{Objectives: threeObjectives, Method: api.Greedy, Budget: 1e4})
	if len(r.Plans) == 0 || !staysConfined(p.Root, r.Plans[0], p.Model.Client()) {
		t.Errorf("%d plans, or one that breaks its confinement", len(r.Plans))
	}
}
