package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/core/pgimport"
	"github.com/planfront/planfront/internal/postgres"
)

type runFlags struct {
	inputs         inputFlags
	sites, peers   []string
	pick, save     string
	analyze, quiet bool
}

func runCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   "run --site NAME=URL... [flags] [SCENARIO] [QUERY]",
		Short: "Run a query across PostgreSQL servers",
		Long: `Plan a query, run the plan across PostgreSQL servers with postgres_fdw, and
print the rows as psql --csv does. Everything else goes to standard error.

The first site is the client. Without a scenario, one is imported first. If a
site is down, the query is planned again on the replicas. Your tables are only
read, and what the run makes is removed.`,
		Example: `  planfront run --site eu=postgres://me@eu.example/shop --site us=postgres://me@us.example/shop \
    --scenario shop.json --pick network query.sql`,
		RunE: flags.run,
	}
	set := command.Flags()
	set.SortFlags = false
	set.StringArrayVar(&flags.sites, "site", nil, "a server, as `NAME=URL`; may be repeated")
	set.StringArrayVar(&flags.peers, "peer", nil, "where the other sites reach a site, as `NAME=HOST[:PORT]`; by default as in its URL")
	flags.inputs.register(set)
	set.StringVar(&flags.pick, "pick", "1", pickUsage)
	set.BoolVar(&flags.analyze, "analyze", false, "show predicted beside measured rows, and save them in the scenario as known_rows")
	set.StringVar(&flags.save, "save", "", "with --analyze, save the scenario to this `file` instead")
	set.BoolVarP(&flags.quiet, "quiet", "q", false, "show no progress")
	return command
}

func (f *runFlags) run(command *cobra.Command, args []string) error {
	if slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "://") || strings.Contains(arg, "password=") }) {
		return usageError("a URL goes behind a flag and a name: --site eu=postgres://...")
	}
	if err := checkChoice(f.pick); err != nil {
		return err
	}
	sites, err := f.parseSites()
	if err != nil {
		return err
	}
	request, err := f.inputs.load(args, command.InOrStdin())
	if err != nil {
		return err
	}
	r := &runner{runFlags: f, request: request, sites: sites, stderr: command.ErrOrStderr()}
	warn(r.stderr, request.warnings)
	if err := r.adoptSites(command.Context()); err != nil {
		return err
	}
	record, err := f.recorder(request)
	if err != nil {
		return err
	}
	request.aimAt(f.pick)
	request.scenario.Stages = true
	ctx, stop := untilInterrupted(command.Context())
	defer stop()
	plan, report, err := r.printRows(ctx, command.OutOrStdout())
	if err != nil || !f.analyze {
		return err
	}
	writeAnalysis(r.stderr, plan, report)
	return record(plan, report, r.stderr)
}

func (f *runFlags) parseSites() ([]postgres.Site, error) {
	sites, err := postgres.ParseSites(f.sites)
	if err != nil {
		return nil, usageError(err.Error())
	}
	for _, peer := range f.peers {
		name, address, _ := strings.Cut(peer, "=")
		i := slices.IndexFunc(sites, func(s postgres.Site) bool { return s.Name == name })
		if i < 0 || address == "" || strings.Contains(address, "://") {
			return nil, usageError("--peer takes NAME=HOST or NAME=HOST:PORT, with the name of a --site")
		}
		sites[i] = sites[i].ReachedAt(address)
	}
	return sites, nil
}

// untilInterrupted lets the first signal end ctx, so that the run can clean up.
// A second one ends the process.
func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	// A reader that leaves, as head does, then fails a write and does not kill the process.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// runner plans and runs one query, again if need be.
type runner struct {
	*runFlags
	request *request
	// sites are those not known to be down, the client first.
	sites  []postgres.Site
	stderr io.Writer
}

// adoptSites makes the first --site the client, after importing the sites if the scenario has none.
func (r *runner) adoptSites(ctx context.Context) error {
	scenario := &r.request.scenario
	if len(scenario.Sites)+len(scenario.Tables)+len(scenario.Schema) == 0 {
		imported, err := importSites(ctx, r.sites, nil, pgimport.Options{}, r.stderr)
		if err != nil {
			return err
		}
		scenario.Sites, scenario.Tables, scenario.Schema = imported.Sites, imported.Tables, imported.Schema
	}
	for _, site := range r.sites {
		if !slices.ContainsFunc(scenario.Sites, func(s api.Site) bool { return s.Name == site.Name }) {
			return usageError(fmt.Sprintf("the scenario has no site %q; planfront import writes one that fits your servers", site.Name))
		}
	}
	scenario.Client = r.sites[0].Name
	return nil
}

// printRows returns the plan that ran. Its error says so if some rows were printed.
func (r *runner) printRows(ctx context.Context, stdout io.Writer) (api.Plan, *postgres.Report, error) {
	buffer := bufio.NewWriterSize(stdout, 64<<10)
	out := &postgres.CSV{W: buffer}
	if isTerminal(stdout) {
		out.W = terminalWriter{stdout}
	}
	plan, report, err := r.runOnLiveSites(ctx, out)
	if flushed := buffer.Flush(); err == nil {
		err = flushed
	}
	if err != nil && out.Started {
		err = fmt.Errorf("the output is incomplete: %w", err)
	}
	return plan, report, err
}

// terminalWriter spells out the control characters of a table's data.
type terminalWriter struct{ terminal io.Writer }

func (w terminalWriter) Write(record []byte) (int, error) {
	return len(record), writeText(w.terminal, string(record))
}

func (r *runner) runOnLiveSites(ctx context.Context, out *postgres.CSV) (api.Plan, *postgres.Report, error) {
	outage := newOutage(r.request.scenario)
	for {
		plan, err := r.plan(ctx, outage.scenario)
		if err != nil {
			return plan, nil, outage.explain(r.request.diagnose(err))
		}
		report, err := r.runPlan(ctx, plan, out)
		if err == nil || out.Started {
			return plan, report, err
		}
		down := postgres.DownSites(err)
		if len(down) == 0 {
			return plan, nil, err
		}
		if r.sites, err = outage.add(down, plan, r.sites); err != nil {
			return plan, nil, err
		}
		for _, site := range down {
			r.warn(fmt.Sprintf("%v; planning again without it", site))
		}
	}
}

func (r *runner) plan(ctx context.Context, scenario api.Scenario) (api.Plan, error) {
	result, err := withProgress(ctx, core.Optimize, scenario, r.stderr)
	if err != nil {
		return api.Plan{}, err
	}
	picked, err := pick(result, r.pick)
	if err != nil {
		return api.Plan{}, err
	}
	warn(r.stderr, result.Warnings)
	plan := draw.Choices(result)[picked]
	if len(plan.Stages) == 0 {
		return plan, errors.New("this plan cannot be cut into stages, as the warning above says; pick another")
	}
	r.progress("%s, in %s. %s", draw.PlanName(result, picked), draw.Counted(float64(len(plan.Stages)), "stage"), plan.Summary)
	return plan, nil
}

func (r *runner) runPlan(ctx context.Context, plan api.Plan, out postgres.Output) (*postgres.Report, error) {
	finished := 0
	report, err := postgres.Run(ctx, r.sites, plan.Stages, out, postgres.Options{
		Analyze: r.analyze,
		Notice:  r.warn,
		Done: func(stage api.Stage, rows int64) {
			finished++
			r.progress("[%d/%d] %s at %s: %s, %s", finished, len(plan.Stages), stage.Name, stage.Site, stage.Summary, draw.Counted(float64(rows), "row"))
		},
	})
	if err == nil {
		r.progress("Ran in %v, after %v of set-up.", report.Run.Round(time.Millisecond), report.SetUp.Round(time.Millisecond))
	} else if errors.Is(err, syscall.EPIPE) {
		err = errors.New("its reader has left")
	}
	return report, err
}

func (r *runner) warn(message string) { warn(r.stderr, []string{message}) }

func (r *runner) progress(format string, args ...any) {
	if !r.quiet {
		fmt.Fprintln(r.stderr, draw.Printable(fmt.Sprintf(format, args...)))
	}
}
