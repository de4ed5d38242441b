// Command bench times Planfront, natively and as WebAssembly in Chromium, beside
// PostgreSQL's planners. Run it as ./build.sh bench [flags] [FOLDER].
//
// FOLDER holds scenario.json, whose schema PostgreSQL must accept, and
// queries/*.sql. Without one, a workload of chains, stars, cycles and cliques is generated.
// Queries of 100 and 1,000 tables always follow.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"time"

	"github.com/planfront/planfront/bench/timing"
	"github.com/planfront/planfront/core/api"
)

type settings struct {
	native, wasm, wasmExec, profiles string
	rounds                           int
	exactBudget                      int64
}

func main() {
	log.SetFlags(0)
	var s settings
	flag.StringVar(&s.native, "native", "", "the timer, built natively")
	flag.StringVar(&s.wasm, "wasm", "", "the timer, built as WebAssembly")
	flag.StringVar(&s.wasmExec, "wasm-exec", "", "Go's wasm_exec.js")
	flag.StringVar(&s.profiles, "profiles", "", "`folder` for the native runs' CPU profiles")
	flag.IntVar(&s.rounds, "rounds", 3, "how often both passes are run; a query's quickest time in each counts")
	flag.Int64Var(&s.exactBudget, "exact", 100_000_000, "`steps` for each exact front that the default search is held to; 0 leaves them out")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := s.run(ctx, flag.Arg(0))
	if stop(); err != nil {
		log.Fatal("bench: ", err)
	}
}

// outcome is what planning the workload twice over took. A WebAssembly engine
// is still compiling during the first pass, so the two are reported apart.
type outcome struct {
	runs []timing.Run
	// cpu varies less than the runs' times when the machine is busy. A browser's is not known.
	cpu time.Duration
}

type contestant struct {
	name string
	plan func(context.Context) (outcome, error)
	// outcome holds each query's quickest run, and the least CPU time of a round.
	outcome
}

func (s settings) run(ctx context.Context, folder string) error {
	if s.rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	queries, err := workload(folder)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a temporary folder

	runs, err := s.race(ctx, scratch, exhaustive, queries,
		mode{"exact, one objective, one site", "single", onOneSite(queries, api.Exact)}, mode{"default search, all sites", "default", queries})
	if err == nil && s.exactBudget > 0 {
		err = compareWithExact(ctx, os.Stdout, queries, runs, s.exactBudget)
	}
	if err != nil {
		return err
	}
	_, err = s.race(ctx, scratch, genetic, large(100),
		mode{"100 tables, three objectives, eight sites", "hundred", large(100)}, mode{"1,000 tables, one objective, one site", "thousand", onOneSite(large(1000), api.Auto)})
	return err
}

// mode is one way to ask Planfront a workload's queries.
type mode struct {
	name, file string
	scenarios  []api.Scenario
}

// race times the modes beside one of PostgreSQL's planners, prints the outcome, and returns the last mode's runs.
func (s settings) race(ctx context.Context, scratch string, p planner, queries []api.Scenario, modes ...mode) ([]timing.Run, error) {
	peer, err := startPostgres(ctx, p, slices.Repeat(queries, 2))
	if err != nil {
		return nil, err
	}
	defer peer.stop()
	contestants := []*contestant{{name: "PostgreSQL " + peer.version + ", " + p.name, plan: peer.plan}}
	for _, m := range modes {
		pair, err := s.builds(m.name, filepath.Join(scratch, m.file), m.scenarios)
		if err != nil {
			return nil, err
		}
		contestants = append(contestants, pair...)
	}
	// Taking turns spreads a busy spell of the machine over all contestants.
	for round := range s.rounds {
		for _, c := range contestants {
			log.Printf("round %d of %d: %s", round+1, s.rounds, c.name)
			if err := c.round(ctx); err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	return contestants[len(contestants)-1].runs, report(os.Stdout, queries, contestants)
}

// builds returns the native and the WebAssembly contestant for some scenarios.
func (s settings) builds(name, path string, scenarios []api.Scenario) ([]*contestant, error) {
	var text bytes.Buffer
	for _, scenario := range slices.Repeat(scenarios, 2) {
		if err := json.NewEncoder(&text).Encode(scenario); err != nil {
			return nil, err
		}
	}
	native := []string{path}
	if s.profiles != "" {
		native = []string{"-cpuprofile", filepath.Join(s.profiles, filepath.Base(path)+".pprof"), path}
	}
	return []*contestant{
		{name: name + ", native", plan: timer(s.native, native...)},
		{name: name + ", wasm", plan: s.inChromium(path)},
	}, os.WriteFile(path, text.Bytes(), 0o600)
}

// timer runs a process. Its CPU time includes starting up and reading the scenarios.
func timer(program string, args ...string) func(context.Context) (outcome, error) {
	return func(ctx context.Context) (o outcome, err error) {
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Stderr = os.Stderr
		output, err := cmd.Output()
		if err != nil {
			return o, err
		}
		o.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		err = json.Unmarshal(output, &o.runs)
		return o, err
	}
}

func (c *contestant) round(ctx context.Context) error {
	o, err := c.plan(ctx)
	if err != nil {
		return err
	}
	for i, earlier := range c.runs {
		o.runs[i].Elapsed, o.cpu = min(o.runs[i].Elapsed, earlier.Elapsed), min(o.cpu, c.cpu)
	}
	c.outcome = o
	return nil
}
