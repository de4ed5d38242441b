package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/internal/exec"
)

// runProgress prints a run's events.
type runProgress struct {
	stderr io.Writer
	quiet  bool
	warned map[string]bool
	// finished counts the stages of the plan that is running.
	finished, stages int
}

func newRunProgress(stderr io.Writer, quiet bool, warnings []string) *runProgress {
	p := &runProgress{stderr: stderr, quiet: quiet, warned: map[string]bool{}}
	for _, message := range warnings {
		p.warn(message)
	}
	return p
}

func (p *runProgress) observe(event exec.Event) {
	switch e := event.(type) {
	case exec.Warning:
		p.warn(e.Message)
	case exec.PassedOver:
		p.say("%s cannot run: %v.", e.Name, e.Reason)
	case exec.PlanStarted:
		p.finished, p.stages = 0, len(e.Plan.Stages)
		p.say("%s, in %s. %s", e.Name, draw.Counted(float64(p.stages), "stage"), e.Plan.Summary)
	case exec.StageDone:
		p.finished++
		p.say("[%d/%d] %s at %s: %s, %s", p.finished, p.stages, e.Stage.Name, e.Stage.Site, e.Stage.Summary, draw.Counted(float64(e.Rows), "row"))
	case exec.Replanned:
		p.finished, p.stages = e.Kept, len(e.Plan.Stages)
		p.say("%s was expected to have %s. Going on with another plan, of whose %s %d can be kept.",
			e.Cause.Stage.Name, draw.Counted(e.Cause.Stage.Rows, "row"), draw.Counted(float64(p.stages), "stage"), e.Kept)
	case exec.Retrying:
		p.say("%v; trying again.", e.Reason)
	}
}

func (p *runProgress) done(report *exec.Report) {
	p.say("Ran in %v, after %v of connecting, planning and set-up.", report.Run.Round(time.Millisecond), report.SetUp.Round(time.Millisecond))
}

// warn says each thing once, however often the query is planned.
func (p *runProgress) warn(message string) {
	if !p.warned[message] {
		p.warned[message] = true
		warn(p.stderr, []string{message})
	}
}

func (p *runProgress) say(format string, args ...any) {
	if !p.quiet {
		fmt.Fprintln(p.stderr, draw.Printable(fmt.Sprintf(format, args...)))
	}
}

// planner is an exec.Planner that shows the search's progress, and points its errors into the request.
type planner struct {
	request *request
	stderr  io.Writer
}

func (p planner) Optimize(ctx context.Context, scenario api.Scenario) (*api.Result, error) {
	result, err := withProgress(ctx, core.Optimize, scenario, p.stderr)
	// The scenario that is planned is not the file's, so only the query and the flags have places to point at.
	if cause, ok := errors.AsType[*api.Error](err); ok && (cause.Path == "sql" || p.request.origins[cause.Path] != nil) {
		err = p.request.diagnose(err)
	}
	return result, err
}
