// Command path runs 500 XPath queries on random documents: with warp edges,
// without, and through the XPath library alone. Run it as ./build.sh bench path [flags].
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"runtime"
	"strings"
	"time"

	"github.com/antchfx/xmlquery"
	"github.com/antchfx/xpath"

	"github.com/planfront/planfront/bench/stats"
	"github.com/planfront/planfront/bench/timing"
	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// A sample is long enough for the process's clock. Quick jobs get more rounds, as they vary more.
const shortestSample, shortestRow = 40 * time.Millisecond, 3 * time.Second

func main() {
	log.SetFlags(0)
	rounds := flag.Int("rounds", 3, "least `number` of times to measure each; the median counts")
	largest := flag.Int("nodes", 100_000, "`size` of the largest document")
	seed := flag.Uint64("seed", 1, "`seed` of the documents and queries")
	flag.Parse()
	if *rounds < 1 {
		log.Fatal("path: -rounds must be positive")
	}
	fmt.Println("| Nodes | Repetition | Library alone, ms | Without edges, ms | With edges, ms | Gain over without | Gain over library | Steps without | Steps with | Document | Edges |")
	fmt.Println("|--:|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
	for nodes := 100; nodes <= *largest; nodes *= 10 {
		document := randomDocument(rand.New(rand.NewPCG(*seed, uint64(nodes))), nodes)
		for _, w := range workloads() {
			request := api.PathRequest{XML: document, Queries: w.queries(rand.New(rand.NewPCG(*seed, 0))), Matches: new(0)}
			if err := compare(w, request, *rounds); err != nil {
				log.Fatalf("path: %d nodes, repetition %s: %v", nodes, w.name, err)
			}
		}
	}
}

// compare prints one row. Each time is of the whole job, from the XML's text to the last count.
func compare(w workload, request api.PathRequest, rounds int) error {
	var counts []int
	var without, with *api.PathResult
	cold := request
	cold.Warp = new(false)
	times, err := measure(rounds,
		func() (err error) { counts, err = libraryAlone(request); return err },
		func() (err error) { without, err = core.Path(context.Background(), cold, core.Options{}); return err },
		func() (err error) { with, err = core.Path(context.Background(), request, core.Options{}); return err },
	)
	if err != nil {
		return err
	}
	var stepsWithout, stepsWith float64
	for i, answer := range with.Results {
		if answer.Count != without.Results[i].Count || answer.Count != counts[i] {
			return fmt.Errorf("%s counts %d, %d and %d", request.Queries[i], counts[i], without.Results[i].Count, answer.Count)
		}
		if w.name == "none" && answer.Followed > 0 {
			return fmt.Errorf("%s followed an edge", request.Queries[i])
		}
		stepsWithout, stepsWith = stepsWithout+float64(without.Results[i].Visited), stepsWith+float64(answer.Visited)
	}
	fmt.Printf("| %d | %s | %.1f | %.1f | %.1f | %.2f | %.2f | %s | %s | %s | %s |\n", with.Nodes, w.name,
		stats.Median(times[0]), stats.Median(times[1]), stats.Median(times[2]), medianRatio(times[1], times[2]), medianRatio(times[0], times[2]),
		draw.Count(stepsWithout), draw.Count(stepsWith),
		draw.Bytes(float64(with.DocumentBytes)), draw.Bytes(float64(with.Edges.Bytes)))
	return nil
}

// libraryAlone gives each whole query to the library, on its authors' own tree, and compiles a repeated one once.
func libraryAlone(request api.PathRequest) ([]int, error) {
	document, err := xmlquery.Parse(strings.NewReader(request.XML))
	if err != nil {
		return nil, err
	}
	compiled, counts := map[string]*xpath.Expr{}, make([]int, len(request.Queries))
	for i, query := range request.Queries {
		if compiled[query] == nil {
			if compiled[query], err = xpath.Compile(query); err != nil {
				return nil, err
			}
		}
		for found := compiled[query].Select(xmlquery.CreateXPathNavigator(document)); found.MoveNext(); {
			counts[i]++
		}
	}
	return counts, nil
}

// measure returns each job's milliseconds of processor time in each round. The jobs take turns.
func measure(rounds int, jobs ...func() error) ([][]float64, error) {
	times := make([][]float64, len(jobs))
	for end := timing.CPU() + shortestRow; len(times[0]) < rounds || timing.CPU() < end; {
		for i, job := range jobs {
			runtime.GC()
			start, runs := timing.CPU(), 0
			for ; timing.CPU()-start < shortestSample; runs++ {
				if err := job(); err != nil {
					return nil, err
				}
			}
			times[i] = append(times[i], 1000*(timing.CPU()-start).Seconds()/float64(runs))
		}
	}
	return times, nil
}

// medianRatio compares within each round, which cancels a change in the machine's load.
func medianRatio(over, under []float64) float64 {
	ratios := make([]float64, len(over))
	for i := range ratios {
		ratios[i] = over[i] / under[i]
	}
	return stats.Median(ratios)
}
