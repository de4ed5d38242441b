package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// workloadReport is the saving, then tables of the queries, the shared results and the join indexes.
func workloadReport(result *api.WorkloadResult, in *workloadInput, trees bool) string {
	var b strings.Builder
	quantity := func(value float64) string { return draw.Quantity(result.Cost.Objective, value) }
	fmt.Fprintf(&b, "%s\n%s\n\n", draw.WorkloadVerdict(result), draw.WorkloadSearchText(result.Search))
	rows := [][]string{{"query", "runs", "apart", "together", "reads", ""}}
	for i, q := range result.Queries {
		rows = append(rows, []string{strconv.Itoa(i + 1), draw.Count(q.Frequency), quantity(q.Separate), quantity(q.Shared), cmp.Or(strings.Join(q.Reads, ", "), "-"), in.nameOf(i)})
	}
	writeRows(&b, rows)
	if len(result.Shared) > 0 {
		rows = [][]string{{"shared", "site", "rows", "size", "cost", ""}}
		for _, s := range result.Shared {
			rows = append(rows, []string{s.Name, s.Tree.Site, draw.Count(s.Tree.Rows), draw.Bytes(s.Tree.Bytes), quantity(s.Cost), s.Summary})
		}
		b.WriteString("\n")
		writeRows(&b, rows)
		b.WriteString("\n--format sql prints the setup and the queries.\n")
	}
	writeAdvice(&b, result)
	if trees {
		writeTrees(&b, result)
	}
	return b.String()
}

// writeRows aligns all but the last column to the right.
func writeRows(b *strings.Builder, rows [][]string) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	for _, row := range rows {
		for i := range row {
			row[i] = draw.Printable(row[i])
		}
		last := len(row) - 1
		fmt.Fprintf(table, "%s\t  %s\n", strings.Join(row[:last], "\t"), row[last])
	}
	_ = table.Flush() // a strings.Builder never fails
	for line := range strings.Lines(text.String()) {
		b.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
}

func writeAdvice(b *strings.Builder, result *api.WorkloadResult) {
	if len(result.JoinIndexes) == 0 {
		return
	}
	quantity := func(value float64) string { return draw.Quantity(result.Cost.Objective, value) }
	rows := [][]string{{"advised", "pairs", "on disk", "saves", "upkeep", ""}}
	for _, advice := range result.JoinIndexes {
		answer := "no"
		if advice.Chosen {
			answer = "yes"
		}
		rows = append(rows,
			[]string{answer, draw.Count(*advice.Index.Rows), draw.Bytes(advice.DiskBytes), quantity(advice.Saving), quantity(advice.Upkeep), draw.AdvisedJoin(advice)},
			[]string{"", "", "", "", "", advice.Verdict})
	}
	b.WriteString("\nJoin indexes, against the queries apart:\n")
	writeRows(b, rows)
	if result.JoinIndexes[0].Chosen {
		b.WriteString("\n--format ddl prints the advised ones, with how they are refreshed.\n")
	}
}

func writeTrees(b *strings.Builder, result *api.WorkloadResult) {
	for _, s := range result.Shared {
		_, tree, _ := strings.Cut(draw.Text(api.Plan{Tree: s.Tree}, &api.Result{Client: s.Tree.Site}), "\n")
		fmt.Fprintf(b, "\n%s\n%s", s.Name, tree)
	}
	for i, q := range result.Queries {
		fmt.Fprintf(b, "\n%s\n%s", draw.QueryName(i), draw.Text(api.Plan{Tree: q.Tree}, &api.Result{Client: result.Client}))
	}
}

func advisedDDL(result *api.WorkloadResult) string {
	var scripts []string
	for _, advice := range result.JoinIndexes {
		if advice.Chosen {
			scripts = append(scripts, draw.AdviceScript(advice))
		}
	}
	return cmp.Or(strings.Join(scripts, "\n"), "-- No join index is advised.\n")
}
