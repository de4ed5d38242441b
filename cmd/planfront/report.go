package main

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/core/script"
	"github.com/planfront/planfront/internal/pick"
)

// render writes a result, given the index in draw.Choices of the picked plan.
type render func(result *api.Result, picked int) (string, error)

func renderer(format string) (render, error) {
	ofResult := func(write func(*api.Result, int) string) render {
		return func(result *api.Result, picked int) (string, error) { return write(result, picked), nil }
	}
	ofPlan := func(write func(api.Plan, *api.Result) string) render {
		return ofResult(func(result *api.Result, picked int) string { return write(draw.Choices(result)[picked], result) })
	}
	switch format {
	case "text":
		return ofResult(report), nil
	case "sql":
		return ofPlan(func(plan api.Plan, _ *api.Result) string { return plan.SQL }), nil
	case "psql":
		return func(result *api.Result, picked int) (string, error) {
			return script.PSQL(draw.Choices(result)[picked], result)
		}, nil
	case "mermaid":
		return ofPlan(draw.Mermaid), nil
	case "dot":
		return ofPlan(draw.DOT), nil
	case "svg":
		return ofResult(draw.ResultSVG), nil
	}
	return nil, usageError(fmt.Sprintf("unknown format %q; the formats are text, sql, psql, mermaid, dot and svg", format))
}

// report is the front as a table, followed by the picked plan's tree.
func report(result *api.Result, picked int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s (%s)\n\n", heading(result), guarantee(result.Search))
	writeFront(&b, result, picked)
	if rules := rulesApplied(result); len(rules) > 0 {
		fmt.Fprintf(&b, "\nRewrites: %s\n", strings.Join(rules, ", "))
	}
	plan, title := draw.Choices(result)[picked], draw.PlanName(result, picked)
	if len(plan.Reducers) > 0 {
		title += " (reducers: " + strings.Join(plan.Reducers, ", ") + ")"
	}
	fmt.Fprintf(&b, "\n%s\n%s", draw.Printable(title), draw.Text(plan, result))
	return b.String()
}

func heading(result *api.Result) string {
	plans := draw.Counted(float64(len(result.Plans)), "plan")
	// The top plans of dqpg may come from several fronts, which their summaries name.
	if slices.Contains(result.Objectives, api.TCC) {
		return plans
	}
	return plans + " on the front"
}

func guarantee(search api.SearchReport) string {
	switch search.Bound {
	case 0:
		if search.Generations > 0 {
			return fmt.Sprintf("%s search of %s; better plans may exist", search.Method, draw.Counted(float64(search.Generations), "generation"))
		}
		return fmt.Sprintf("%s search; better plans may exist", search.Method)
	case 1:
		return fmt.Sprintf("%s search", search.Method)
	}
	return fmt.Sprintf("%s search; every plan is matched within a factor of %.4g", search.Method, search.Bound)
}

func writeFront(b *strings.Builder, result *api.Result, picked int) {
	table := tabwriter.NewWriter(b, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "plan\t")
	for _, objective := range result.Objectives {
		fmt.Fprintf(table, "%s\t", objective)
	}
	rated := result.Plans[0].Robustness != nil
	if rated {
		fmt.Fprint(table, "robustness\t")
	}
	fmt.Fprintln(table)
	for i, plan := range draw.Choices(result) {
		if i == picked {
			fmt.Fprint(table, "> ")
		}
		fmt.Fprintf(table, "%s\t", pick.Label(result, i))
		for _, objective := range result.Objectives {
			fmt.Fprintf(table, "%s\t", draw.Quantity(objective, plan.Cost.Of(objective)))
		}
		if plan.Robustness != nil {
			fmt.Fprintf(table, "%.3g×\t", *plan.Robustness)
		} else if rated {
			fmt.Fprint(table, "\t")
		}
		note := plan.Summary
		if plan.Name != "" {
			note = "Baseline: " + plan.Name
		}
		fmt.Fprintf(table, "  %s\n", draw.Printable(note))
	}
	_ = table.Flush() // a strings.Builder never fails
}

func rulesApplied(result *api.Result) []string {
	var rules []string
	for _, rewrite := range result.Rewrites {
		if !slices.Contains(rules, rewrite.Rule) {
			rules = append(rules, rewrite.Rule)
		}
	}
	return rules
}
