// Command bench times Planfront, natively and as WebAssembly, beside
// PostgreSQL's exhaustive planner. Run it as ./build.sh bench [flags] [FOLDER].
//
// FOLDER holds scenario.json, whose schema PostgreSQL must accept, and
// queries/*.sql. Without one, a workload of chains, stars, cycles and cliques is generated.
package main

import (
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
}

func main() {
	log.SetFlags(0)
	var s settings
	flag.StringVar(&s.native, "native", "", "the timer, built natively")
	flag.StringVar(&s.wasm, "wasm", "", "the timer, built as WebAssembly")
	flag.StringVar(&s.wasmExec, "wasm-exec", "", "Go's wasm_exec_node.js")
	flag.StringVar(&s.profiles, "profiles", "", "`folder` for the native runs' CPU profiles")
	flag.IntVar(&s.rounds, "rounds", 3, "how often both passes are run; a query's quickest time in each counts")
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
	// cpu varies less than the runs' times when the machine is busy.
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
	peer, err := startPostgres(ctx, slices.Repeat(queries, 2))
	if err != nil {
		return err
	}
	defer peer.stop()

	contestants := []*contestant{{name: "PostgreSQL " + peer.version + ", exhaustive", plan: peer.plan}}
	for _, mode := range []struct {
		name, file string
		scenarios  []api.Scenario
	}{{"exact, one objective, one site", "single", onOneSite(queries)}, {"default search, all sites", "default", queries}} {
		pair, err := s.builds(mode.name, filepath.Join(scratch, mode.file), mode.scenarios)
		if err != nil {
			return err
		}
		contestants = append(contestants, pair...)
	}
	// Taking turns spreads a busy spell of the machine over all contestants.
	for round := range s.rounds {
		for _, c := range contestants {
			log.Printf("round %d of %d: %s", round+1, s.rounds, c.name)
			if err := c.round(ctx); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	return report(os.Stdout, queries, contestants)
}

// builds returns the native and the WebAssembly contestant for some scenarios.
func (s settings) builds(name, path string, scenarios []api.Scenario) ([]*contestant, error) {
	text, err := json.Marshal(slices.Repeat(scenarios, 2))
	if err != nil {
		return nil, err
	}
	native := []string{path}
	if s.profiles != "" {
		native = []string{"-cpuprofile", filepath.Join(s.profiles, filepath.Base(path)+".pprof"), path}
	}
	return []*contestant{
		{name: name + ", native", plan: timer(s.native, native...)},
		{name: name + ", wasm", plan: timer("node", s.wasmExec, s.wasm, path)},
	}, os.WriteFile(path, text, 0o600)
}

// timer runs a process. Its CPU time includes starting up and, for WebAssembly, compiling.
func timer(program string, args ...string) func(context.Context) (outcome, error) {
	return func(ctx context.Context) (o outcome, err error) {
		cmd := exec.CommandContext(ctx, program, args...)
		// A wasm program has only 8 kB for its arguments and environment.
		cmd.Env, cmd.Stderr = []string{"PATH=" + os.Getenv("PATH")}, os.Stderr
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
