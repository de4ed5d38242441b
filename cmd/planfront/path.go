package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

type pathFlags struct {
	queries           string
	namespaces        []string
	warp, json        bool
	matches           int
	edgeBytes, budget int64
}

func pathCommand() *cobra.Command {
	var flags pathFlags
	command := &cobra.Command{
		Use:   "path [flags] FILE [QUERY...]",
		Short: "Run XPath queries over XML, following the shortcuts of earlier ones",
		Long: `Run XPath 1.0 queries over an XML document. Each leaves warp edges, which later
ones follow in place of walking the tree again.

FILE is the document, or a JSON request that holds it. "-" is standard input.
Each QUERY and the flags replace what the request says.`,
		Example: `  planfront path catalogue.xml '//album[@year > 1970]/title' 'count(//album)'
  planfront path catalogue.xml --queries queries.txt --matches 0
  planfront path feed.xml --namespace a=http://www.w3.org/2005/Atom //a:entry
  planfront path --json request.json`,
		RunE: flags.run,
	}
	set := command.Flags()
	set.SortFlags = false
	set.StringVar(&flags.queries, "queries", "", "`file` of queries, one a line, to run before any QUERY")
	set.StringArrayVar(&flags.namespaces, "namespace", nil, "`PREFIX=URI` for queries, besides the prefixes that the document declares")
	set.BoolVar(&flags.warp, "warp", true, "record and follow warp edges; --warp=false does neither")
	set.IntVar(&flags.matches, "matches", 5, "`number` of nodes to list for each query")
	set.Int64Var(&flags.edgeBytes, "edge-bytes", 0, "memory for warp edges, in `bytes` (default 32 MiB)")
	set.Int64Var(&flags.budget, "budget", 0, "most `steps` for each query (default 100 million)")
	set.BoolVar(&flags.json, "json", false, "print the whole result, or the error, as JSON")
	return command
}

func (f *pathFlags) run(command *cobra.Command, args []string) error {
	input, err := f.load(command, args)
	if err != nil {
		return err
	}
	result, err := interruptibly(command.Context(), core.Path, input.request, core.Options{})
	if err != nil {
		return input.diagnose(err)
	}
	if f.json {
		return writeJSON(command.OutOrStdout(), result)
	}
	warn(command.ErrOrStderr(), result.Warnings)
	return writeText(command.OutOrStdout(), pathReport(input.request.Queries, result))
}

// pathReport gives each query's answer and first matches, and then the totals.
func pathReport(queries []string, result *api.PathResult) string {
	var b strings.Builder
	var visited int64
	for i, answer := range result.Results {
		visited += answer.Visited
		fmt.Fprintf(&b, "%s\n  %s (%s", draw.Printable(strings.TrimSpace(queries[i])), draw.AnswerText(answer), draw.Counted(float64(answer.Visited), "step"))
		if answer.Shortcut != "" {
			fmt.Fprintf(&b, ", by the warp edge %s", draw.Printable(answer.Shortcut))
		}
		b.WriteString(")\n")
		for _, match := range answer.Matches {
			line := fmt.Sprintf("  line %d: %s  %s", match.Line, draw.Printable(match.Path), draw.MatchText(match))
			b.WriteString(strings.TrimRight(line, " ") + "\n")
		}
		if rest := answer.Count - len(answer.Matches); rest > 0 && len(answer.Matches) > 0 {
			fmt.Fprintf(&b, "  and %d more\n", rest)
		}
		b.WriteString("\n")
	}
	fmt.Fprintf(&b, "%s in a document of %s", draw.Counted(float64(visited), "step"), draw.Counted(float64(result.Nodes), "node"))
	if edges := result.Edges; edges.Budget > 0 {
		fmt.Fprintf(&b, "; %s in %s", draw.Counted(float64(edges.Kept), "warp edge"), draw.Bytes(float64(edges.Bytes)))
		if edges.Evicted > 0 {
			fmt.Fprintf(&b, ", and %d evicted", edges.Evicted)
		}
	}
	return b.String() + "\n"
}
