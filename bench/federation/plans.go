package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"math"
	"slices"
	"strings"

	"github.com/planfront/planfront/bench/harness"
	"github.com/planfront/planfront/bench/stats"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/exec"
	"github.com/planfront/planfront/internal/exec/relay"
	"github.com/planfront/planfront/internal/postgres"
)

// comparePlans runs some plans of each front through the client. Their times leave out connecting and planning, which all have alike.
func (s *settings) comparePlans(ctx context.Context, c *cluster) {
	scenario := c.imported(ctx, c.Sites...)
	scenario.Stages, scenario.Via = true, api.ViaClient
	table := newTable()
	fmt.Fprintln(table, "query\tplans\trank correlation\tthe pick's ms\tover the best\t")
	var correlations, regrets []float64
	for _, name := range c.Measured {
		log.Printf("timing the plans of %s", name)
		scenario.Title, scenario.SQL = name, c.queries[name]
		var predicted, measured []float64
		for _, plan := range s.sample(harness.Optimize(ctx, scenario, nil)) {
			ms := math.Inf(1)
			s.quickest(c, func() int {
				ms = min(ms, c.runStages(ctx, plan.Stages).Run.Seconds()*1e3)
				return 0
			})
			predicted, measured = append(predicted, plan.Cost.Latency), append(measured, ms)
			if s.verbose {
				log.Printf("  %4.0f ms predicted, %4.0f measured: %s %s", plan.Cost.Latency*1e3, ms, sitesOf(plan), plan.Name)
			}
		}
		correlation, regret := rankCorrelation(predicted, measured), measured[0]/slices.Min(measured)
		correlations, regrets = append(correlations, correlation), append(regrets, regret)
		fmt.Fprintf(table, "%s\t%d\t%.2f\t%.0f\t%.2f\t\n", name, len(measured), correlation, measured[0], regret)
	}
	fmt.Fprintf(table, "median; geometric mean\t\t%.2f\t\t%.2f\t\n\n", stats.Median(slices.DeleteFunc(correlations, math.IsNaN)), stats.GeometricMean(regrets))
	harness.Check(table.Flush())
}

// sample returns the latency pick, the plan with the least traffic, some that are evenly spaced along the front, and the obvious ones.
func (s *settings) sample(result *api.Result) (plans []api.Plan) {
	front := result.Plans
	all := []api.Plan{front[0], slices.MinFunc(front, func(a, b api.Plan) int { return cmp.Compare(a.Cost.Network, b.Cost.Network) })}
	for i := range s.plans - 2 {
		all = append(all, front[(i+1)*len(front)/(s.plans-1)])
	}
	alike := func(x, y api.Stage) bool { return x.Site == y.Site && x.SQL == y.SQL }
	for _, plan := range append(all, result.Baselines...) {
		if !slices.ContainsFunc(plans, func(earlier api.Plan) bool { return slices.EqualFunc(earlier.Stages, plan.Stages, alike) }) {
			plans = append(plans, plan)
		}
	}
	return plans
}

func sitesOf(plan api.Plan) string {
	var sites []string
	for _, stage := range plan.Stages {
		sites = append(sites, stage.Site)
	}
	return strings.Join(sites, " ")
}

func (c *cluster) runStages(ctx context.Context, stages []api.Stage) *exec.Report {
	var sites postgres.Sites
	for _, s := range c.Sites {
		sites = append(sites, harness.Must(postgres.NewSite(s.name, c.url(reader, s.name, s.name))))
	}
	return harness.Must(exec.Runner{Transport: relay.Transport{Sites: sites}}.Stages(ctx, stages, discard{}))
}

type discard struct{}

func (discard) Columns([]exec.Column) error { return nil }
func (discard) Row([][]byte) error          { return nil }
