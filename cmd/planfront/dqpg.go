package main

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/planfront/planfront/core"
)

func dqpgCommand() *cobra.Command {
	var flags optimizeFlags
	command := &cobra.Command{
		Use:   "dqpg [flags] [SCENARIO] [QUERY]",
		Short: "Choose the replica that supplies each table of a join",
		Long: `Choose the replica that supplies each table of an inner join, for the least
total communication cost (tcc) and total processing cost (tpc). Both come from
the "cost_per_byte" of the scenario's links and sites.

The files are those of "planfront optimize".`,
		Example: `  planfront dqpg replicas.json
  planfront dqpg replicas.json --top 10 --population 200 --seed 7
  planfront dqpg replicas.json --method exact --pick 2 --format sql`,
		RunE: func(command *cobra.Command, args []string) error {
			if _, err := strconv.Atoi(flags.pick); err != nil {
				return usageError(fmt.Sprintf("--pick takes a plan's number, not %q", flags.pick))
			}
			return flags.run(command, args, core.DQPG)
		},
	}
	set := command.Flags()
	set.SortFlags = false
	flags.inputs.registerFiles(set)
	flags.inputs.search.registerForDQPG(set)
	flags.registerOutput(set, "`number` of the plan to show")
	return command
}
