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
	ample := flag.Int64("ample", 10_000_000, "`steps` of the longer run of nsga2")
	queries := flag.Int("queries", 3, "`number` of queries of each shape and size, for auto and nsga2")
	largest := flag.Int("largest", 1000, "most `tables` in a query, for auto and nsga2")
	seeds := flag.Int("seeds", 20, "`number` of queries of each size, for dqpg")
	flag.Parse()
	if *queries < 1 || *seeds < 1 {
		log.Fatal("-queries and -seeds must be at least 1")
	}
	ctx := context.Background()
	if err := compareWithAuto(ctx, os.Stdout, *ample, *queries, *largest); err != nil {
		log.Fatal(err)
	}
	if err := compareWithGA(ctx, os.Stdout, *seeds); err != nil {
		log.Fatal(err)
	}
}
