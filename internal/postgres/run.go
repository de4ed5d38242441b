package postgres

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/layout"
	"github.com/planfront/planfront/core/live"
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
	// Servers names, by site, a foreign server that leads to it. The user has made
	// it, and a user mapping, at each site that reads from that one.
	Servers map[string]string
	// SendPasswords lets the run put a site's password into user mappings at the sites that read from it.
	SendPasswords bool
	// SessionPooled names the sites whose pooler keeps a connection for one client, and resets it afterwards.
	SessionPooled []string
	// Hidden has, by a stage's name, what its functions, views and policies take from the session.
	Hidden map[string]live.Hidden
	// Analyze also counts the rows of each stage's joins.
	Analyze bool
	// Done hears of each stage that has finished.
	Done func(stage api.Stage, rows int64)
	// Notice hears of what went wrong, or was put right, without touching the result.
	Notice func(message string)
}

// Report is what a run measured.
type Report struct {
	// SetUp is the time to make the workspaces, Run the time from there to the
	// last row, and TearDown the time to remove them.
	SetUp, Run, TearDown time.Duration
	// Rows has each stage's output, by the stage's name.
	Rows map[string]int64
	// Counts has, after Analyze, the true rows of each stage's Counts, by the stage's name.
	Counts map[string][]api.KnownRows
}

// run is one execution of a plan.
type run struct {
	*Federation
	*layout.Layout
	Options
	id     runID
	client clientSession
	// members are the sites that run a stage, by their numbers.
	members []*member

	// mu guards report and the callbacks.
	mu     sync.Mutex
	report Report
}

// Run is Federation.Run for stages that are known to fit the sites. The first site is the client.
func Run(ctx context.Context, sites []Site, stages []api.Stage, out Output, options Options) (*Report, error) {
	started := time.Now()
	f, err := Open(ctx, sites)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if _, err := f.find(sites[0].Name); err != nil {
		return nil, err
	}
	connecting := time.Since(started)
	report, err := f.Run(ctx, stages, out, options)
	if err == nil {
		report.SetUp += connecting
	}
	return report, err
}

// Run runs a plan's stages and writes the last one's rows to out. Every stage
// runs read-only, in its site's snapshot, and under the client's settings.
// Afterwards the federation can only be closed.
//
// Whatever happens, Run removes what it made from every site that it can reach.
// If a site went down, the error holds a *DownError for it.
func (f *Federation) Run(ctx context.Context, stages []api.Stage, out Output, options Options) (*Report, error) {
	r, err := f.newRun(stages, options)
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
	down := r.tearDown(err != nil && ctx.Err() == nil)
	r.report.TearDown = lap()
	if err != nil {
		return nil, orInterrupted(ctx, errors.Join(err, down))
	}
	return &r.report, nil
}

// Admit returns the error that Run would give before it touches any site.
func (f *Federation) Admit(stages []api.Stage, options Options) error {
	_, err := f.admit(stages, options)
	return err
}

func (f *Federation) admit(stages []api.Stage, options Options) (*layout.Layout, error) {
	layout, err := layout.New(stages)
	if err != nil {
		return nil, err
	}
	for _, stage := range stages {
		h, err := f.find(stage.Site)
		if err != nil {
			return nil, err
		}
		if err := h.refusesWorkspace(options); err != nil && !layout.Single() {
			return nil, err
		}
		// Once a session has seen a custom setting, it keeps it as an empty one.
		isNew := func(s live.Setting) bool { return s.New }
		if i := slices.IndexFunc(options.Hidden[stage.Name].Settings, isNew); i >= 0 && h.shared(options) {
			return nil, unfit("site %q needs the client's %s, which would stay defined on its pooler's connection; connect to the server itself",
				h.Name, options.Hidden[stage.Name].Settings[i].Name)
		}
	}
	return layout, nil
}

// SingleStageOnly names the sites that can take no part in a plan of several stages.
func (f *Federation) SingleStageOnly(options Options) (sites []string) {
	for _, h := range f.hosts {
		if h.refusesWorkspace(options) != nil {
			sites = append(sites, h.Name)
		}
	}
	return sites
}

// shared reports whether other clients may get the site's connections between transactions.
func (h *host) shared(options Options) bool {
	return h.pooled && !slices.Contains(options.SessionPooled, h.Name)
}

func (h *host) refusesWorkspace(options Options) error {
	switch {
	case h.shared(options):
		return unfit("site %q is behind a connection pooler, where postgres_fdw would leave its settings to other clients; "+
			"connect to the server itself, or say --session-pooled %[1]s if the pooler is in session mode", h.Name)
	case h.readOnly:
		return unfit("site %q is read-only, and a plan of several stages makes tables there; connect to a primary, as a user that may write", h.Name)
	}
	return nil
}

func (f *Federation) newRun(stages []api.Stage, options Options) (*run, error) {
	layout, err := f.admit(stages, options)
	if err != nil {
		return nil, err
	}
	r := &run{Federation: f, Layout: layout, Options: options, id: runID(rand.Int64())}
	r.report = Report{Rows: map[string]int64{}, Counts: map[string][]api.KnownRows{}}
	for _, name := range layout.Sites {
		r.members = append(r.members, newMember(f.host(name), layout))
	}
	return r, nil
}

func (r *run) member(site string) *member { return r.members[r.Number(site)] }

func (r *run) notice(message string) {
	if r.Notice != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.Notice(message)
	}
}
