package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/internal/postgres"
)

// writeAnalysis lists each stage, and below it each of its joins.
func writeAnalysis(w io.Writer, plan api.Plan, report *postgres.Report) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "\npredicted\tmeasured\t")
	for _, stage := range plan.Stages {
		fmt.Fprintf(table, "%.0f\t%d\t  %s\n", stage.Rows, report.Rows[stage.Name],
			draw.Printable(fmt.Sprintf("%s at %s: %s", stage.Name, stage.Site, stage.Summary)))
		for i, measured := range report.Counts[stage.Name] {
			fmt.Fprintf(table, "%.0f\t%.0f\t    %s\n", stage.Counts[i].Rows, measured.Rows, draw.Printable(strings.Join(measured.Tables, " ⋈ ")))
		}
	}
	_ = table.Flush() // Nothing can be told of a closed standard error.
}

// recorder returns the function that saves what --analyze measured. Known rows
// hold for one query, so the query is saved with them.
func (f *runFlags) recorder(r *request) (func(api.Plan, *postgres.Report, io.Writer) error, error) {
	if !f.analyze {
		if f.save != "" {
			return nil, usageError("--save needs --analyze")
		}
		return nil, nil
	}
	scenario, path := r.scenario, f.save
	if path == "" {
		if r.document == nil || !isRegularFile(r.document.name) {
			return nil, usageError("--analyze has no scenario file to save the rows in; name one with --save")
		}
		if r.document.yaml != nil {
			return nil, usageError("--analyze writes JSON, which would replace the YAML and its comments; name a new file with --save")
		}
		// What the other flags add stays out of the user's file.
		own, err := api.DecodeScenario([]byte(r.document.text))
		if err != nil {
			return nil, err
		}
		if own.SQL != "" && strings.TrimSpace(own.SQL) != strings.TrimSpace(scenario.SQL) {
			return nil, usageError(fmt.Sprintf("%s holds another query, which --analyze would replace; name a new file with --save", r.document.name))
		}
		own.SQL, path = scenario.SQL, r.document.name
		scenario = own
	}
	return func(plan api.Plan, report *postgres.Report, stderr io.Writer) error {
		for _, stage := range plan.Stages {
			scenario.KnownRows = withCounts(scenario.KnownRows, report.Counts[stage.Name])
		}
		if err := saveScenario(path, scenario); err != nil {
			return fmt.Errorf("cannot save the measured rows: %w", err)
		}
		fmt.Fprintf(stderr, "\n%s now has the query and %s in known_rows.\n", draw.Printable(path), draw.Counted(float64(len(scenario.KnownRows)), "count"))
		return nil
	}, nil
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// withCounts replaces what was known of the same tables, and keeps the rest.
func withCounts(known, counts []api.KnownRows) []api.KnownRows {
	sorted := func(k api.KnownRows) []string { return slices.Sorted(slices.Values(k.Tables)) }
	for _, count := range counts {
		known = slices.DeleteFunc(slices.Clone(known), func(k api.KnownRows) bool { return slices.Equal(sorted(k), sorted(count)) })
		known = append(known, count)
	}
	return known
}

// saveScenario replaces a file in one step, so that a failure leaves the old one whole.
func saveScenario(path string, scenario api.Scenario) error {
	var text bytes.Buffer
	if err := writeScenario(&text, scenario); err != nil {
		return err
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, text.Bytes(), 0o666)
	}
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return err
	}
	draft := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	if err := os.WriteFile(draft, text.Bytes(), info.Mode().Perm()); err != nil {
		return errors.Join(err, os.RemoveAll(draft))
	}
	return os.Rename(draft, path)
}
