// Command federation runs a workload across PostgreSQL sites behind a slow
// network, with Planfront's plans and with postgres_fdw's own. It also compares
// the two optimizers' estimates. Run it as ./build.sh bench federation [flags] FOLDER.
//
// FOLDER holds workload.json, a psql script tables/NAME.sql that creates and
// fills each table, and queries/NAME.sql. docs/measurements.md describes them.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

type settings struct {
	link
	rounds, plans int
	queries, part string
	verbose       bool
}

func main() {
	log.SetFlags(0)
	var s settings
	flag.DurationVar(&s.roundTrip, "round-trip", 40*time.Millisecond, "the links' round-trip time")
	flag.Float64Var(&s.mbps, "mbps", 100, "each site's bandwidth in Mbit/s, in each direction")
	flag.IntVar(&s.rounds, "rounds", 3, "how often each plan runs, unless it has taken 5 s already; its quickest time counts")
	flag.IntVar(&s.plans, "plans", 5, "the most plans of a front to run, besides the two obvious ones")
	flag.StringVar(&s.queries, "queries", "", "comma-separated `names` of the queries to time, instead of the workload's measured ones")
	flag.StringVar(&s.part, "only", "", `"times" or "estimates", to leave out the other`)
	flag.BoolVar(&s.verbose, "v", false, "print every plan's times and every join's estimates")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := s.run(ctx, flag.Args())
	stop()
	if err != nil {
		log.Fatal("federation: ", err)
	}
}

func (s settings) run(ctx context.Context, args []string) error {
	switch {
	case len(args) != 1:
		return errors.New("name one workload folder, after the flags")
	case s.rounds < 1 || s.plans < 2 || s.mbps <= 0:
		return errors.New("-rounds must be at least 1, -plans at least 2, and -mbps above 0")
	case s.part != "" && s.part != "times" && s.part != "estimates":
		return errors.New(`-only takes "times" or "estimates"`)
	}
	w, err := readWorkload(args[0])
	if err != nil {
		return err
	}
	if s.queries != "" {
		w.Measured = strings.Split(s.queries, ",")
	}
	c, err := startCluster(w, s.link)
	if err != nil {
		return err
	}
	defer c.stop()
	if s.part != "estimates" {
		if err := s.compareTimes(ctx, c, os.Stdout); err != nil {
			return err
		}
	}
	if s.part != "times" {
		return s.compareEstimates(ctx, c, os.Stdout)
	}
	return nil
}
