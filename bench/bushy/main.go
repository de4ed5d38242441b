// Command bushy compares the latency of bushy and left-deep plans on the machine of
// Baboo, Subashini and Easwarakumar. Run it as ./build.sh bench bushy [flags].
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"slices"
	"text/tabwriter"

	"github.com/planfront/planfront/bench/acyclic"
	"github.com/planfront/planfront/core"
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
	log.SetFlags(0)
	seeds := flag.Int("seeds", 20, "`number` of queries of each size")
	rows := flag.Int("rows", 10_000, "most `rows` in a table, from 1000")
	joins := flag.Int("scenario", 0, "print a scenario of this many `joins` instead")
	seed := flag.Uint64("seed", 1, "`seed` of that scenario")
	flag.Parse()
	var err error
	switch {
	case *seeds < 1 || *rows < 1000 || *joins < 0:
		log.Fatal("bushy: -seeds and -scenario must be positive, and -rows at least 1000")
	case *joins > 0:
		err = json.NewEncoder(os.Stdout).Encode(onMachine(*joins, *rows, *seed))
	default:
		err = compare(context.Background(), os.Stdout, *seeds, *rows)
	}
	if err != nil {
		log.Fatal("bushy: ", err)
	}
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

func compare(ctx context.Context, w io.Writer, seeds, rows int) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "joins, %d seeds\tbushy, mean s\tleft-deep, mean s\tleft-deep over bushy: least\tmedian\tmost\n", seeds)
	for _, joins := range []int{10, 20, 40, 60, 80, 100} {
		var means [2]float64
		var ratios []float64
		for seed := range uint64(seeds) {
			s := onMachine(joins, rows, seed+1)
			s.Objectives, s.Search.Reducers = []api.Objective{api.Latency}, new(false)
			var latencies [2]float64
			for i := range latencies {
				s.Search.LeftDeep = i == 1
				result, err := core.Optimize(ctx, s, core.Options{})
				if err != nil {
					return fmt.Errorf("%s, seed %d: %w", s.Title, seed+1, err)
				}
				latencies[i] = result.Plans[0].Cost.Latency
				means[i] += latencies[i] / float64(seeds)
			}
			ratios = append(ratios, latencies[1]/latencies[0])
		}
		slices.Sort(ratios)
		fmt.Fprintf(table, "%d\t%.2f\t%.2f\t%.2f\t%.2f\t%.2f\n", joins, means[0], means[1], ratios[0], ratios[seeds/2], ratios[seeds-1])
	}
	return table.Flush()
}
