package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/internal/exec/fdw"
	"github.com/planfront/planfront/internal/postgres"
)

func cleanCommand() *cobra.Command {
	var urls []string
	command := &cobra.Command{
		Use:   "clean --site NAME=URL...",
		Short: "Remove what a killed run left on PostgreSQL servers",
		Long: `Remove the schemas and foreign servers that killed runs left. Runs that are
still alive, and everything that planfront run did not make, are left alone.`,
		Example: "  planfront clean --site eu=postgres://me@eu.example/shop",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usageError("clean takes only --site NAME=URL")
			}
			sites, err := postgres.ParseSites(urls)
			if err != nil {
				return usageError(err.Error())
			}
			for _, site := range sites {
				err = errors.Join(err, clean(command, site))
			}
			return err
		},
	}
	command.Flags().StringArrayVar(&urls, "site", nil, "a server, as `NAME=URL`; may be repeated")
	return command
}

func clean(command *cobra.Command, site postgres.Site) error {
	sweep, err := fdw.Clean(command.Context(), site)
	say := func(what string) { fmt.Fprintf(command.OutOrStdout(), "%s: %s\n", draw.Printable(site.Name), what) }
	for _, schema := range sweep.Removed {
		say("removed " + schema)
	}
	for _, schema := range sweep.Running {
		say("kept " + schema + ", whose run is alive")
	}
	if err == nil && len(sweep.Removed)+len(sweep.Running) == 0 {
		say("nothing to remove")
	}
	return err
}
