// Command timer plans each scenario of a JSON list once and prints a
// timing.Run for each. It is built both natively and as WebAssembly.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"hash/fnv"
	"io"
	"log"
	"os"
	"runtime/pprof"
	"time"

	"github.com/planfront/planfront/bench/timing"
	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

func main() {
	profile := flag.String("cpuprofile", "", "write a CPU profile to `file`")
	flag.Parse()
	if err := run(flag.Arg(0), *profile); err != nil {
		log.Fatal(err)
	}
}

func run(path, profile string) (err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var scenarios []api.Scenario
	if err := json.Unmarshal(text, &scenarios); err != nil {
		return err
	}
	if profile != "" {
		file, createErr := os.Create(profile)
		if createErr != nil {
			return createErr
		}
		defer func() { pprof.StopCPUProfile(); err = errors.Join(err, file.Close()) }()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
	}
	runs := make([]timing.Run, len(scenarios))
	for i, s := range scenarios {
		if runs[i], err = timed(s); err != nil {
			return fmt.Errorf("%s: %w", s.Title, err)
		}
	}
	return json.NewEncoder(os.Stdout).Encode(runs)
}

func timed(s api.Scenario) (timing.Run, error) {
	start := time.Now()
	result, err := core.Optimize(context.Background(), s, core.Options{})
	if err != nil {
		return timing.Run{}, err
	}
	run, shape := timing.Run{Elapsed: time.Since(start), Search: result.Search}, fnv.New64()
	for _, plan := range result.Plans {
		run.Front = append(run.Front, plan.Cost)
		fmt.Fprintln(shape, plan.SQL, plan.Summary)
		writeShape(shape, plan.Tree)
	}
	run.Shape = shape.Sum64()
	return run, nil
}

func writeShape(w io.Writer, n *api.Node) {
	fmt.Fprintln(w, n.Label, n.Method, n.Index, n.Site, len(n.Inputs))
	for _, input := range n.Inputs {
		writeShape(w, input)
	}
}
