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
	"github.com/planfront/planfront/core/pgimport"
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

// saver returns the function that saves what --analyze measured, if --save asks for it.
// Known rows hold for one query, so the query is saved with them.
func (f *runFlags) saver(r *request) (func(attempt, io.Writer) error, error) {
	switch {
	case f.save != "" && !f.analyze:
		return nil, usageError("--save needs --analyze")
	case f.values && f.save == "":
		return nil, usageError("--values needs --save")
	case f.save == "":
		return func(attempt, io.Writer) error { return nil }, nil
	}
	if _, err := savedFor(f.save, r); err != nil {
		return nil, err
	}
	return func(done attempt, stderr io.Writer) error {
		// The file may have changed while the query ran.
		scenario, err := savedFor(f.save, r)
		if err != nil {
			return err
		}
		if scenario == nil {
			scenario = f.newScenario(r.scenario, done)
		}
		for _, stage := range done.plan.Stages {
			scenario.KnownRows = withCounts(scenario.KnownRows, done.report.Counts[stage.Name])
		}
		if err := saveScenario(f.save, *scenario); err != nil {
			return fmt.Errorf("cannot save the measured rows: %w", err)
		}
		fmt.Fprintf(stderr, "\n%s now has the query and %s in known_rows.\n", draw.Printable(f.save), draw.Counted(float64(len(scenario.KnownRows)), "count"))
		return nil
	}, nil
}

// savedFor returns the scenario in the file that --save names, or nil if there is no such file. To lose
// nothing, it accepts only a JSON scenario that holds the query, or the run's own if that holds none.
func savedFor(path string, r *request) (*api.Scenario, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && (!info.Mode().IsRegular() || info.Size() == 0) {
		return nil, nil
	}
	existing, err := new(fileReader).read(path)
	if err != nil {
		return nil, err
	}
	scenario, err := api.DecodeScenario([]byte(existing.text))
	switch own := r.document != nil && r.document.text == existing.text; {
	case existing.yaml != nil:
		return nil, usageError("--save writes JSON, which would replace the YAML and its comments; name a new file")
	case err != nil || scenario.SQL == "" && !own:
		return nil, usageError(fmt.Sprintf("%s exists, and --save would replace it; name a new file", path))
	case scenario.SQL != "" && !sameQuery(scenario.SQL, r.scenario.SQL):
		return nil, usageError(fmt.Sprintf("%s holds another query, which --save would replace; name a new file", path))
	}
	scenario.SQL = r.scenario.SQL
	return &scenario, nil
}

// newScenario returns the one that was given or, if that had no tables, the one that was imported.
func (f *runFlags) newScenario(scenario api.Scenario, done attempt) *api.Scenario {
	if len(scenario.Tables)+len(scenario.Schema) == 0 {
		scenario = done.scenario
	}
	if !f.values {
		scenario = pgimport.Private(scenario)
	}
	return &scenario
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
