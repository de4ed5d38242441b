// Command evolve compares the fronts of auto and nsga2 at equal work, and those
// of NSGA-II and the single-objective GA on dqpg. Run it as ./build.sh bench evolve [flags].
package main

import (
	"context"
	"flag"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	budget := flag.Int64("budget", 10_000_000, "`steps` that auto and nsga2 may each take")
	queries := flag.Int("queries", 3, "`number` of queries of each shape and size, for auto and nsga2")
	largest := flag.Int("largest", 1000, "most `tables` in a query, for auto and nsga2")
	seeds := flag.Int("seeds", 20, "`number` of queries of each size, for dqpg")
	flag.Parse()
	ctx := context.Background()
	if err := compareWithAuto(ctx, os.Stdout, *budget, *queries, *largest); err != nil {
		log.Fatal(err)
	}
	if err := compareWithGA(ctx, os.Stdout, *seeds); err != nil {
		log.Fatal(err)
	}
}
