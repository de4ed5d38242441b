// Command bushy compares the latency of bushy and left-deep plans on the machine of
// Baboo, Subashini and Easwarakumar. Run it as ./build.sh bench bushy [flags].
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"text/tabwriter"

	"github.com/planfront/planfront/bench/acyclic"
	"github.com/planfront/planfront/bench/harness"
	"github.com/planfront/planfront/bench/stats"
	"github.com/planfront/planfront/core/api"
)

// The machine.
const (
	processors = 100
	memoryMB   = 0.8
	pageBytes  = 1024
	// networkMS and diskMS are the times for one page.
	networkMS, diskMS = 1.7, 8.3
	// speed makes storing a page at both ends of a transfer, 60 ns a byte at speed 1, take a
	// disk's time. A page from another processor then takes 10 ms, as from the model's remote disk.
	speed = 60e-6 * pageBytes / diskMS
)

func main() {
	seeds := flag.Int("seeds", 20, "`number` of queries of each size")
	rows := flag.Int("rows", 10_000, "most `rows` in a table, from 1000")
	joins := flag.Int("scenario", 0, "print a scenario of this many `joins` instead")
	seed := flag.Uint64("seed", 1, "`seed` of that scenario")
	harness.Main("bushy", func(ctx context.Context) {
		harness.Require(*seeds >= 1 && *rows >= 1000 && *joins >= 0, "-seeds and -scenario must be positive, and -rows at least 1000")
		if *joins > 0 {
			harness.Check(json.NewEncoder(os.Stdout).Encode(onMachine(*joins, *rows, *seed)))
			return
		}
		compare(ctx, *seeds, *rows)
	})
}

func onMachine(joins, rows int, seed uint64) api.Scenario {
	sites := acyclic.Sites(processors)
	for i := range sites {
		sites[i].Speed, sites[i].MemoryMB, sites[i].DiskMBPerS = rounded(speed), new(memoryMB), rounded(pageBytes/diskMS/1000)
	}
	s := acyclic.Query{Shape: acyclic.Tree, Joins: joins, MostRows: rows, Seed: seed}.On(sites)
	s.Version, s.Title = 1, fmt.Sprintf("Bushy: %d joins on %d processors", joins, processors)
	s.Description = "Small memories, slow disks and a slow network. Branches run at once, so a bushy tree beats one that adds a table at a time."
	s.DefaultLink.Mbps, s.DefaultLink.LatencyMS = rounded(8*pageBytes/networkMS/1000), new(0.0)
	return s
}

// rounded keeps a scenario readable.
func rounded(x float64) *float64 { return new(math.Round(x*1e4) / 1e4) }

func compare(ctx context.Context, seeds, rows int) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "joins, %d seeds\tbushy, mean s\tleft-deep, mean s\tleft-deep over bushy: least\tmedian\tmost\n", seeds)
	for _, joins := range []int{10, 20, 40, 60, 80, 100} {
		var bushy, leftDeep, ratios []float64
		for seed := range uint64(seeds) {
			s := onMachine(joins, rows, seed+1)
			s.Objectives, s.Search.Reducers = []api.Objective{api.Latency}, new(false)
			s.Title += fmt.Sprint(", seed ", seed+1)
			bushy = append(bushy, harness.Optimize(ctx, s, nil).Plans[0].Cost.Latency)
			s.Search.LeftDeep = true
			leftDeep = append(leftDeep, harness.Optimize(ctx, s, nil).Plans[0].Cost.Latency)
			ratios = append(ratios, leftDeep[seed]/bushy[seed])
		}
		slices.Sort(ratios)
		fmt.Fprintf(table, "%d\t%.2f\t%.2f\t%.2f\t%.2f\t%.2f\n", joins, stats.Mean(bushy), stats.Mean(leftDeep), ratios[0], ratios[seeds/2], ratios[seeds-1])
	}
	harness.Check(table.Flush())
}
