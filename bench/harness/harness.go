// Package harness is the benchmarks' common set-up: their start and end, and a PostgreSQL to measure beside.
//
// No figure means anything after an error, so Check, Must and Require end the benchmark.
// They unwind to Main, and on the way the deferred calls stop servers and remove folders.
package harness

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

// failure is the panic that Main reports. Any other is a fault in the benchmark.
type failure string

// Main parses the flags and runs a benchmark, whose context ends on Ctrl-C.
func Main(name string, run func(context.Context)) {
	log.SetFlags(0)
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process.
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			log.Fatal(name, ": ", cause)
		default:
			panic(cause)
		}
	}()
	run(ctx)
}

// Require ends the benchmark with a message unless a condition holds.
func Require(holds bool, format string, args ...any) {
	if !holds {
		panic(failure(fmt.Sprintf(format, args...)))
	}
}

// Check ends the benchmark if there is an error.
func Check(err error) { Require(err == nil, "%v", err) }

// Must is Check for a call that also has a result.
func Must[T any](result T, err error) T {
	Check(err)
	return result
}

// Optimize plans a scenario, with a store unless that is nil.
func Optimize(ctx context.Context, s api.Scenario, store *core.Store) *api.Result {
	result, err := core.Optimize(ctx, s, core.Options{Store: store})
	Require(err == nil, "%s: %v", s.Title, err)
	return result
}
