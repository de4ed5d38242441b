// Command grid measures allocate on generated grids: beside its baselines and the exhaustive
// optimum, and with standbys beside restarting. Run it as ./build.sh bench grid [flags].
package main

import (
	"context"
	"flag"
	"fmt"
	"slices"

	"github.com/planfront/planfront/bench/harness"
	"github.com/planfront/planfront/bench/stats"
	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

func main() {
	var b bench
	flag.IntVar(&b.seeds, "seeds", 5, "`number` of grids of each size")
	flag.IntVar(&b.crashes, "crashes", 10, "`number` of workers to crash on each grid, one at a time")
	only := flag.String("only", "", "one `table`: baselines, optimum or standbys")
	harness.Main("grid", func(ctx context.Context) {
		harness.Require(b.seeds >= 1 && b.crashes >= 1, "-seeds and -crashes must be at least 1")
		fmt.Println("All latencies are simulated. A ratio is the geometric mean over the grids, with the range in brackets.")
		for _, table := range []struct {
			name  string
			print func(context.Context)
		}{{"baselines", b.baselines}, {"optimum", b.optimum}, {"standbys", b.standbys}} {
			if *only == "" || *only == table.name {
				table.print(ctx)
			}
		}
	})
}

type bench struct{ seeds, crashes int }

func sizes() []int { return []int{100, 300, 1000} }

func request(nodes, joins, seed int) api.AllocateRequest {
	return api.AllocateRequest{Generate: &api.GridSpec{Nodes: nodes, Joins: joins, Seed: int64(seed + 1)}, Trials: new(0)}
}

// allocate keeps the workers in the store, if there is one, for requests that differ only in their failures.
func allocate(ctx context.Context, r api.AllocateRequest, store *core.Store) *api.AllocateResult {
	result, err := core.Allocate(ctx, r, core.Options{Store: store})
	harness.Require(err == nil, "%+v: %v", *r.Generate, err)
	harness.Require(result.Completed, "%+v: %+v", *r.Generate, result.Stopped)
	return result
}

// sample is one figure from each grid.
type sample []float64

func (s *sample) add(value float64) { *s = append(*s, value) }

func (s sample) mean() float64 { return stats.Mean(s) }

func (s sample) times() string {
	return fmt.Sprintf("%.2f× (%.2f–%.2f)", stats.GeometricMean(s), slices.Min(s), slices.Max(s))
}

// excess writes ratios as the percentage by which they exceed 1.
func (s sample) excess() string {
	return fmt.Sprintf("%.1f%% (%.1f–%.1f)", 100*(stats.GeometricMean(s)-1), 100*(slices.Min(s)-1), 100*(slices.Max(s)-1))
}
