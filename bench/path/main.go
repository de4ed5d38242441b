// Command path runs 500 XPath queries on random documents: with warp edges,
// without, and through the XPath library alone. Run it as ./build.sh bench path [flags].
package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"time"

	"github.com/antchfx/xmlquery"
	"github.com/antchfx/xpath"

	"github.com/planfront/planfront/bench/harness"
	"github.com/planfront/planfront/bench/stats"
	"github.com/planfront/planfront/bench/timing"
	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// A sample is long enough for the process's clock. Quick jobs get more rounds, as they vary more.
const shortestSample, shortestRow = 40 * time.Millisecond, 3 * time.Second

func main() {
	rounds := flag.Int("rounds", 3, "least `number` of times to measure each; the median counts")
	largest := flag.Int("nodes", 100_000, "`size` of the largest document")
	seed := flag.Uint64("seed", 1, "`seed` of the documents and queries")
	harness.Main("path", func(ctx context.Context) {
		harness.Require(*rounds >= 1, "-rounds must be positive")
		fmt.Println("| Nodes | Repetition | Library alone, ms | Without edges, ms | With edges, ms | Gain over without | Gain over library | Steps without | Steps with | Document | Edges |")
		fmt.Println("|--:|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
		for nodes := 100; nodes <= *largest; nodes *= 10 {
			document := randomDocument(rand.New(rand.NewPCG(*seed, uint64(nodes))), nodes)
			for _, w := range workloads() {
				compare(ctx, w, api.PathRequest{XML: document, Queries: w.queries(rand.New(rand.NewPCG(*seed, 0))), Matches: new(0)}, *rounds)
			}
		}
	})
}

// compare prints one row. Each time is of the whole job, from the XML's text to the last count.
func compare(ctx context.Context, w workload, request api.PathRequest, rounds int) {
	var counts []int
	var without, with *api.PathResult
	cold := request
	cold.Warp = new(false)
	times := measure(rounds,
		func() { counts = libraryAlone(request) },
		func() { without = harness.Must(core.Path(ctx, cold, core.Options{})) },
		func() { with = harness.Must(core.Path(ctx, request, core.Options{})) },
	)
	var stepsWithout, stepsWith float64
	for i, answer := range with.Results {
		query := fmt.Sprintf("%d nodes, repetition %s: %s", with.Nodes, w.name, request.Queries[i])
		harness.Require(counts[i] == without.Results[i].Count && without.Results[i].Count == answer.Count,
			"%s counts %d, %d and %d", query, counts[i], without.Results[i].Count, answer.Count)
		harness.Require(w.name != "none" || answer.Followed == 0, "%s followed an edge", query)
		stepsWithout, stepsWith = stepsWithout+float64(without.Results[i].Visited), stepsWith+float64(answer.Visited)
	}
	fmt.Printf("| %d | %s | %.1f | %.1f | %.1f | %.2f | %.2f | %s | %s | %s | %s |\n", with.Nodes, w.name,
		stats.Median(times[0]), stats.Median(times[1]), stats.Median(times[2]), medianRatio(times[1], times[2]), medianRatio(times[0], times[2]),
		draw.Count(stepsWithout), draw.Count(stepsWith),
		draw.Bytes(float64(with.DocumentBytes)), draw.Bytes(float64(with.Edges.Bytes)))
}

// libraryAlone gives each whole query to the library, on its authors' own tree, and compiles a repeated one once.
func libraryAlone(request api.PathRequest) []int {
	document := harness.Must(xmlquery.Parse(strings.NewReader(request.XML)))
	compiled, counts := map[string]*xpath.Expr{}, make([]int, len(request.Queries))
	for i, query := range request.Queries {
		if compiled[query] == nil {
			compiled[query] = harness.Must(xpath.Compile(query))
		}
		for found := compiled[query].Select(xmlquery.CreateXPathNavigator(document)); found.MoveNext(); {
			counts[i]++
		}
	}
	return counts
}

// measure returns each job's milliseconds of processor time in each round. The jobs take turns.
func measure(rounds int, jobs ...func()) [][]float64 {
	times := make([][]float64, len(jobs))
	for end := timing.CPU() + shortestRow; len(times[0]) < rounds || timing.CPU() < end; {
		for i, job := range jobs {
			runtime.GC()
			start, runs := timing.CPU(), 0
			for ; timing.CPU()-start < shortestSample; runs++ {
				job()
			}
			times[i] = append(times[i], 1000*(timing.CPU()-start).Seconds()/float64(runs))
		}
	}
	return times
}

// medianRatio compares within each round, which cancels a change in the machine's load.
func medianRatio(over, under []float64) float64 {
	ratios := make([]float64, len(over))
	for i := range ratios {
		ratios[i] = over[i] / under[i]
	}
	return stats.Median(ratios)
}
