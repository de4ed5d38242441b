package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"syscall"
	"time"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/core/live"
	"github.com/planfront/planfront/internal/postgres"
)

// mostRetries bounds the attempts after a plan turned out not to fit its sites, or a table changed under it.
const mostRetries = 5

// runner plans and runs one query, again if need be.
type runner struct {
	*runFlags
	request *request
	sites   []postgres.Site
	options postgres.Options
	stderr  io.Writer
	outage  outage
	// unfit holds why each plan that was tried could not run.
	unfit  []unfitPlan
	warned map[string]bool
}

// attempt is a plan that was started.
type attempt struct {
	// scenario is the one that it was planned on.
	scenario api.Scenario
	plan     api.Plan
	report   *postgres.Report
}

func newRunner(f *runFlags, request *request, sites []postgres.Site, options postgres.Options, stderr io.Writer) *runner {
	r := &runner{runFlags: f, request: request, sites: sites, options: options, stderr: stderr, warned: map[string]bool{}}
	r.options.Notice, r.outage = r.warn, newOutage(request.scenario, sites)
	r.warnAll(request.warnings)
	return r
}

// printRows returns the attempt that succeeded. Its error says so if some rows were printed.
func (r *runner) printRows(ctx context.Context, stdout io.Writer) (attempt, error) {
	out := newRowPrinter(ctx, stdout)
	done, err := r.retry(ctx, out)
	if err == nil || out.started() {
		err = errors.Join(err, out.buffer.Flush())
	}
	switch {
	case errors.Is(err, syscall.EPIPE):
		err = errors.New("the output is incomplete: its reader has left")
	case err != nil && out.started():
		err = fmt.Errorf("the output is incomplete: %w", err)
	}
	return done, err
}

func (r *runner) retry(ctx context.Context, out *rowPrinter) (attempt, error) {
	for retries := 0; ; {
		tried, err := r.try(ctx, out)
		if err == nil || out.started() || tried.plan.Stages == nil {
			return tried, err
		}
		out.discard()
		if down := postgres.DownSites(err); len(down) > 0 {
			r.lose(down)
			continue
		}
		if postgres.IsUnfit(err) {
			r.unfit = append(r.unfit, unfitPlan{tried.plan.Stages, err})
		} else if !postgres.IsStale(err) {
			return tried, err
		}
		if retries++; retries > mostRetries {
			return tried, err
		}
		r.progress("%v; trying again.", err)
	}
}

func (r *runner) lose(down []*postgres.DownError) {
	r.outage.down = append(r.outage.down, down...)
	for _, site := range down {
		r.warn(fmt.Sprintf("%v; planning without it", site))
	}
}

// try holds the query against the sites that are up, and plans and runs it in the same snapshots.
func (r *runner) try(ctx context.Context, out postgres.Output) (attempt, error) {
	started := time.Now()
	sites, err := postgres.Open(ctx, slices.DeleteFunc(slices.Clone(r.sites), func(s postgres.Site) bool { return r.outage.isDown(s.Name) }))
	if err != nil {
		return attempt{}, err
	}
	defer sites.Close()
	r.lose(sites.Down)
	if err := r.outage.bearable(r.request.scenario, r.sites[0].Name, sites.Sites()); err != nil {
		return attempt{}, err
	}
	today, chosen, err := r.plan(ctx, sites)
	if down := postgres.DownSites(err); len(down) > 0 {
		r.lose(down)
		return r.try(ctx, out)
	} else if err != nil {
		return attempt{}, err
	}
	r.progress("%s, in %s. %s", chosen.name, draw.Counted(float64(len(chosen.Stages)), "stage"), chosen.Summary)
	options, finished := chosen.options, 0
	options.Done = func(stage api.Stage, rows int64) {
		finished++
		r.progress("[%d/%d] %s at %s: %s, %s", finished, len(chosen.Stages), stage.Name, stage.Site, stage.Summary, draw.Counted(float64(rows), "row"))
	}
	report, err := sites.Run(ctx, chosen.Stages, out, options)
	if err == nil {
		before := time.Since(started) - report.Run - report.TearDown
		r.progress("Ran in %v, after %v of connecting, planning and set-up.", report.Run.Round(time.Millisecond), before.Round(time.Millisecond))
	}
	return attempt{today.Scenario, chosen.Plan, report}, err
}

// plan returns the best of the plans that can run on the sites as they are now.
func (r *runner) plan(ctx context.Context, sites *postgres.Federation) (*live.Today, choice, error) {
	survey := sites.Survey(ctx)
	survey.Import = r.inputs.placement.options()
	today, err := survey.Refresh(r.request.scenario)
	if err != nil {
		return nil, choice{}, r.request.diagnose(err)
	}
	result, err := r.optimize(ctx, r.outage.around(today.Scenario))
	if err != nil {
		return nil, choice{}, r.explain(ctx, today, err)
	}
	r.warnAll(today.Warnings)
	chosen, err := r.choose(result, today, sites)
	// After two plans have failed, the rest of the front is likely to as well.
	if r.substitutes() && (err != nil || len(r.unfit) > 1) {
		if other, found := r.chooseOffTheFront(ctx, today, sites); found {
			return today, other, nil
		}
	}
	return today, chosen, err
}

// explain improves on a failure to plan, which knows only the query's own tables, and nothing of the sites that are down.
func (r *runner) explain(ctx context.Context, today *live.Today, err error) error {
	cause, refused := errors.AsType[*api.Error](err)
	if !refused {
		return err
	}
	if cause.Code == api.UnknownTable && today.AddNearMisses() == nil {
		_, again := r.optimize(ctx, today.Scenario)
		err = cmp.Or(again, err)
	}
	// The scenario that was planned is not the file's, so only the query has places to point at.
	if cause.Path == "sql" || r.request.origins[cause.Path] != nil {
		err = r.request.diagnose(err)
	}
	return r.outage.explain(today.Scenario, cause.Code, err)
}

func (r *runner) optimize(ctx context.Context, scenario api.Scenario) (*api.Result, error) {
	scenario.Stages, scenario.Objectives = true, aimedAt(scenario.Objectives, r.choice())
	return withProgress(ctx, core.Optimize, scenario, r.stderr)
}

// warn says each thing once, however often the query is planned.
func (r *runner) warn(message string) {
	if !r.warned[message] {
		r.warned[message] = true
		warn(r.stderr, []string{message})
	}
}

func (r *runner) warnAll(messages []string) {
	for _, message := range messages {
		r.warn(message)
	}
}

func (r *runner) progress(format string, args ...any) {
	if !r.quiet {
		fmt.Fprintln(r.stderr, draw.Printable(fmt.Sprintf(format, args...)))
	}
}
