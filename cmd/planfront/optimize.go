package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

type optimizeFlags struct {
	inputs       inputFlags
	json         bool
	format, pick string
}

func optimizeCommand() *cobra.Command {
	var flags optimizeFlags
	command := &cobra.Command{
		Use:   "optimize [flags] [SCENARIO] [QUERY]",
		Short: "Find the Pareto front of a query's plans",
		Long: `Find the Pareto front of a query's plans, and show one plan's tree.

SCENARIO is a JSON file of tables, sites and perhaps a query. QUERY is a SQL
file, and needs no scenario. "-" is standard input. QUERY and the flags replace
what the scenario says.`,
		Example: `  planfront optimize shop.json
  planfront optimize --scenario shop.json query.sql
  echo 'select * from a join b using (id)' | planfront optimize -
  planfront optimize --schema dump.sql --csv orders.csv query.sql
  planfront optimize shop.json --pick money --max latency=2s --format psql`,
		RunE: flags.run,
	}
	set := command.Flags()
	set.SortFlags = false
	flags.inputs.register(set)
	set.StringVar(&flags.pick, "pick", "1", pickUsage)
	set.StringVar(&flags.format, "format", "text", "`form` of the output: text, or the picked plan as sql, psql, mermaid, dot or svg")
	set.BoolVar(&flags.json, "json", false, "print the whole result, or the error, as JSON")
	return command
}

func (f *optimizeFlags) run(command *cobra.Command, args []string) error {
	if f.json && (command.Flags().Changed("format") || command.Flags().Changed("pick")) {
		return usageError("--json prints every plan, so it cannot go with --format or --pick")
	}
	render, err := renderer(f.format)
	if err != nil {
		return err
	}
	if err := checkChoice(f.pick); err != nil {
		return err
	}
	request, err := f.inputs.load(args, command.InOrStdin())
	if err != nil {
		return err
	}
	request.aimAt(f.pick)
	request.scenario.Stages = request.scenario.Stages || f.format == "psql"
	result, err := optimize(command.Context(), request.scenario, command.ErrOrStderr())
	if err != nil {
		return request.diagnose(err)
	}
	result.Warnings = slices.Insert(result.Warnings, 0, request.warnings...)
	if f.json {
		return writeJSON(command.OutOrStdout(), result)
	}
	picked, err := pick(result, f.pick)
	if err != nil {
		return err
	}
	warn(command.ErrOrStderr(), result.Warnings)
	text, err := render(result, picked)
	if err != nil {
		return err
	}
	return writeText(command.OutOrStdout(), strings.TrimSuffix(text, "\n")+"\n")
}

// optimize lets Ctrl-C cancel the search. A second one, or one at any other time, ends the process at once.
func optimize(ctx context.Context, scenario api.Scenario, stderr io.Writer) (*api.Result, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop)
	var options core.Options
	if isTerminal(stderr) {
		line := newProgressLine(stderr, time.Now)
		defer line.erase()
		options.Progress = line.update
	}
	return core.Optimize(ctx, scenario, options)
}
