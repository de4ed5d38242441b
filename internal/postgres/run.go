package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/fdw"
)

// Output receives a query's result as it arrives.
type Output interface {
	// Columns is called once, and only when a row has come or the result is known to be empty.
	Columns(columns []Column) error
	// Row gets each value as text, or nil for NULL. They are valid until it returns.
	Row(values [][]byte) error
}

// Column is a column of the result.
type Column struct {
	Name string
	// Type is the OID of its type.
	Type uint32
}

// Options adjust a run. The callbacks may be nil, and are called one at a time.
type Options struct {
	// Analyze also counts the rows of each stage's joins.
	Analyze bool
	// Done hears of each stage that has finished.
	Done func(stage api.Stage, rows int64)
	// Notice hears of what went wrong, or was put right, without touching the result.
	Notice func(message string)
}

// Report is what a run measured.
type Report struct {
	// SetUp is the time to connect and make the workspaces, Run the time from
	// there to the last row, and TearDown the time to remove them.
	SetUp, Run, TearDown time.Duration
	// Rows has each stage's output, by the stage's name.
	Rows map[string]int64
	// Counts has, after Analyze, the true rows of each stage's Counts, by the stage's name.
	Counts map[string][]api.KnownRows
}

// tearDownTimeout bounds the wait for a site that neither answers nor hangs up.
const tearDownTimeout = 30 * time.Second

// Run runs a plan's stages and writes the last one's rows to out. The first
// site is the client: every stage runs under its settings and must agree with
// its collation. Sites that run no stage are not contacted, except that one.
//
// Whatever happens, Run removes what it made from every site that it can reach.
// If a site was down, or went down, the error holds a *DownError for it.
func Run(ctx context.Context, sites []Site, stages []api.Stage, out Output, options Options) (*Report, error) {
	layout, err := fdw.NewLayout(stages)
	if err != nil {
		return nil, err
	}
	r, err := newRun(layout, sites, options)
	if err != nil {
		return nil, err
	}
	started := time.Now()
	lap := func() (elapsed time.Duration) {
		elapsed, started = time.Since(started), time.Now()
		return elapsed
	}
	err = r.setUp(ctx)
	r.report.SetUp = lap()
	if err == nil {
		err = r.execute(ctx, out)
		r.report.Run = lap()
	}
	if err == nil && options.Analyze {
		err = r.count(ctx)
		lap()
	}
	cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), tearDownTimeout)
	defer cancel()
	down := r.tearDown(cleanup, err != nil)
	r.report.TearDown = lap()
	switch {
	case err == nil:
		return &r.report, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return nil, errors.Join(err, down)
}

// DownSites returns every *DownError that an error of Run holds.
func DownSites(err error) []*DownError {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all []*DownError
		for _, part := range joined.Unwrap() {
			all = append(all, DownSites(part)...)
		}
		return all
	}
	if down, ok := errors.AsType[*DownError](err); ok {
		return []*DownError{down}
	}
	return nil
}

func findSite(sites []Site, name string) (Site, error) {
	if i := slices.IndexFunc(sites, func(s Site) bool { return s.Name == name }); i >= 0 {
		return sites[i], nil
	}
	return Site{}, &DownError{Site: name, Cause: fmt.Sprintf("give its address with --site %s=URL", name)}
}
