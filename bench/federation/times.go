package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/exec"
	"github.com/planfront/planfront/internal/exec/fdw"
)

// measurement is one way of running a query.
type measurement struct {
	// bytes includes set-up and tear-down.
	bytes, rows int64
	// run leaves out connecting and set-up; total has them, up to the last row.
	run, total time.Duration
}

type measuredPlan struct {
	api.Plan
	measurement
}

// outcome is all that was measured of one query.
type outcome struct {
	name                string
	atClient, atBiggest measurement
	// plans holds some of the front, and the obvious plans.
	plans            []measuredPlan
	fastest, leanest measurement
}

func (s settings) compareTimes(ctx context.Context, c *cluster, w io.Writer) error {
	scenario, err := c.load(ctx, c.Sites...)
	if err != nil {
		return err
	}
	scenario.Stages = true
	scenario.DefaultLink.LinkQuality = api.LinkQuality{Mbps: &s.mbps, LatencyMS: new(s.roundTrip.Seconds() * 1000)}
	for _, site := range c.Sites {
		if site.name == c.Sites[0].name || site.name == c.Biggest {
			if err := c.federate(ctx, site); err != nil {
				return err
			}
		}
	}
	var outcomes []outcome
	for _, name := range c.Measured {
		log.Printf("timing %s", name)
		scenario.SQL = c.queries[name]
		if scenario.SQL == "" {
			return fmt.Errorf("there is no queries/%s.sql", name)
		}
		o, err := s.timeQuery(ctx, c, scenario)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		o.name = name
		outcomes = append(outcomes, o)
	}
	return reportTimes(w, outcomes, s.verbose)
}

func (s settings) timeQuery(ctx context.Context, c *cluster, scenario api.Scenario) (o outcome, err error) {
	result, err := core.Optimize(ctx, scenario, core.Options{})
	if err != nil {
		return o, err
	}
	if o.atClient, err = s.quickest(func() (measurement, error) { return c.runForeign(ctx, c.Sites[0].name, scenario.SQL) }); err != nil {
		return o, err
	}
	if o.atBiggest, err = s.quickest(func() (measurement, error) { return c.runForeign(ctx, c.Biggest, scenario.SQL) }); err != nil {
		return o, err
	}
	// The front is sorted by latency, so its first plan is the latency pick.
	leanest := slices.MinFunc(result.Plans, func(a, b api.Plan) int { return cmp.Compare(a.Cost.Network, b.Cost.Network) })
	for _, plan := range slices.Concat([]api.Plan{result.Plans[0], leanest}, spread(result.Plans, s.plans-2), result.Baselines) {
		if slices.ContainsFunc(o.plans, func(earlier measuredPlan) bool { return sameStages(earlier.Stages, plan.Stages) }) {
			continue
		}
		m, err := s.quickest(func() (measurement, error) { return c.runPlan(ctx, scenario, plan) })
		if err != nil {
			return o, err
		} else if m.rows != o.atClient.rows {
			return o, fmt.Errorf("a plan returns %d rows, and postgres_fdw %d", m.rows, o.atClient.rows)
		}
		o.plans = append(o.plans, measuredPlan{plan, m})
		if sameStages(plan.Stages, leanest.Stages) {
			o.leanest = m
		}
	}
	o.fastest = o.plans[0].measurement
	return o, nil
}

// spread returns plans evenly spaced between the ends of a front.
func spread(front []api.Plan, count int) []api.Plan {
	plans := make([]api.Plan, count)
	for i := range plans {
		plans[i] = front[(i+1)*len(front)/(count+1)]
	}
	return plans
}

func sameStages(a, b []api.Stage) bool {
	return slices.EqualFunc(a, b, func(x, y api.Stage) bool { return x.Site == y.Site && x.SQL == y.SQL })
}

// quickest repeats short measurements, which a busy moment distorts most.
func (s settings) quickest(measure func() (measurement, error)) (measurement, error) {
	const enough = 5 * time.Second
	start := time.Now()
	best, err := measure()
	for round := 1; round < s.rounds && err == nil && time.Since(start) < enough; round++ {
		var m measurement
		m, err = measure()
		best.run, best.total = min(best.run, m.run), min(best.total, m.total)
	}
	return best, err
}

// runForeign lets postgres_fdw run the query twice in a new session. The second time, its connections are open.
func (c *cluster) runForeign(ctx context.Context, coordinator, query string) (m measurement, err error) {
	before, start := c.bytes(), time.Now()
	err = connected(ctx, c.url(coordinator)+"&search_path=public,"+foreignSchema, func(conn *pgx.Conn) error {
		results, err := conn.PgConn().Exec(ctx, query).ReadAll()
		if err != nil {
			return err
		}
		for _, result := range results {
			m.rows += int64(len(result.Rows))
		}
		m.bytes, m.total = c.bytes()-before, time.Since(start)
		start = time.Now()
		_, err = conn.PgConn().Exec(ctx, query).ReadAll()
		m.run = time.Since(start)
		return err
	})
	return m, err
}

// runPlan does all that planfront run does: it connects, surveys the sites, plans, and runs.
func (c *cluster) runPlan(ctx context.Context, scenario api.Scenario, plan api.Plan) (measurement, error) {
	sites, err := c.liveSites()
	if err != nil {
		return measurement{}, err
	}
	before := c.bytes()
	report, err := exec.Runner{Transport: fdw.Transport{Sites: sites}, Planner: onlyPlan(plan)}.Query(ctx, scenario, discard{})
	if err != nil {
		return measurement{}, err
	}
	return measurement{c.bytes() - before, report.Stages[len(plan.Stages)-1].Rows, report.Run, report.SetUp + report.Run}, nil
}

// onlyPlan is a planner that spends the time of a search, and then offers the plan that is to be measured.
type onlyPlan api.Plan

func (p onlyPlan) Optimize(ctx context.Context, scenario api.Scenario) (*api.Result, error) {
	_, err := core.Optimize(ctx, scenario, core.Options{})
	return &api.Result{Plans: []api.Plan{api.Plan(p)}}, err
}

func (onlyPlan) Gathered(context.Context, api.Scenario) ([]api.Plan, error) { return nil, nil }

// discard drops a result. It allows no second attempt, whose time would not be the plan's.
type discard struct{}

func (discard) Columns([]exec.Column) error { return nil }
func (discard) Row([][]byte) error          { return nil }
func (discard) Retract() bool               { return false }
