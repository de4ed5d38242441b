package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// render writes a result, given the index in draw.Choices of the picked plan.
type render func(result *api.Result, picked int) string

func renderer(format string) (render, error) {
	ofPlan := func(write func(api.Plan, *api.Result) string) render {
		return func(result *api.Result, picked int) string { return write(draw.Choices(result)[picked], result) }
	}
	switch format {
	case "text":
		return report, nil
	case "sql":
		return ofPlan(func(plan api.Plan, _ *api.Result) string { return plan.SQL }), nil
	case "mermaid":
		return ofPlan(draw.Mermaid), nil
	case "dot":
		return ofPlan(draw.DOT), nil
	case "svg":
		return draw.ResultSVG, nil
	}
	return nil, usageError(fmt.Sprintf("unknown format %q; the formats are text, sql, mermaid, dot and svg", format))
}

// label is a plan's number or a baseline's letter.
func label(result *api.Result, index int) string {
	if index < len(result.Plans) {
		return strconv.Itoa(index + 1)
	}
	return draw.BaselineLetter(index - len(result.Plans))
}

// checkChoice refuses, before any search, what can name no plan.
func checkChoice(choice string) error {
	if _, err := strconv.Atoi(choice); err == nil || len(choice) == 1 || slices.Contains(api.Objectives(), api.Objective(choice)) {
		return nil
	}
	return usageError(fmt.Sprintf("--pick takes a plan's number, a baseline's letter, or latency, work, network, money or rows, not %q", choice))
}

// pick returns the index in draw.Choices of the plan with a label, or of the best at an objective.
func pick(result *api.Result, choice string) (int, error) {
	if objective := api.Objective(choice); slices.Contains(api.Objectives(), objective) {
		best := slices.MinFunc(result.Plans, func(a, b api.Plan) int { return cmp.Compare(a.Cost.Of(objective), b.Cost.Of(objective)) })
		return slices.Index(result.Plans, best), nil
	}
	for i := range draw.Choices(result) {
		if strings.EqualFold(label(result, i), choice) {
			return i, nil
		}
	}
	return 0, usageError(fmt.Sprintf("there is no plan %q; the front has %s", choice, draw.Counted(float64(len(result.Plans)), "plan")))
}

// report is the front as a table, followed by the picked plan's tree.
func report(result *api.Result, picked int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s on the front (%s)\n\n", draw.Counted(float64(len(result.Plans)), "plan"), guarantee(result.Search))
	writeFront(&b, result, picked)
	if rules := rulesApplied(result); len(rules) > 0 {
		fmt.Fprintf(&b, "\nRewrites: %s\n", strings.Join(rules, ", "))
	}
	fmt.Fprintf(&b, "\n%s\n%s", draw.Printable(draw.PlanName(result, picked)), draw.Text(draw.Choices(result)[picked], result))
	return b.String()
}

func guarantee(search api.SearchReport) string {
	switch search.Bound {
	case 0:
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
	fmt.Fprintln(table)
	for i, plan := range draw.Choices(result) {
		if i == picked {
			fmt.Fprint(table, "> ")
		}
		fmt.Fprintf(table, "%s\t", label(result, i))
		for _, objective := range result.Objectives {
			fmt.Fprintf(table, "%s\t", draw.Quantity(objective, plan.Cost.Of(objective)))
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
