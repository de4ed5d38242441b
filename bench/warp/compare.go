package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"slices"
	"time"

	"github.com/planfront/planfront/bench/timing"
	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// comparison collects the times of one kind of request.
type comparison struct {
	budget int64
	every  int
	rows   []*row
	// held is the store's bytes after each first plan.
	held []int64
}

// row sums the plans of one case.
type row struct {
	name               string
	cold, warm         time.Duration
	gains              []float64
	steps, reusedSteps int64
	// whole counts the plans whose whole front was reused.
	whole int
}

func (c *comparison) run(r request, scenarios []api.Scenario) error {
	turn := 0
	for _, s := range scenarios {
		r.shape(&s)
		q := parseQuery(s.SQL)
		for _, filter := range q.filters() {
			if turn++; turn%c.every != 0 {
				continue
			}
			if err := c.replan(s, q, filter); err != nil {
				return fmt.Errorf("%s: %w", s.Title, err)
			}
		}
	}
	if len(c.rows) == 0 {
		return errors.New("-every leaves no filter to change")
	}
	return nil
}

// replan plans a query with a new store, and then each edit of one filter.
func (c *comparison) replan(s api.Scenario, q query, filter int) error {
	store := core.NewStore(c.budget)
	if err := c.race("The first plan, into an empty store", s, store); err != nil {
		return err
	}
	c.held = append(c.held, store.Bytes())
	for _, e := range edits {
		s.SQL = q.edited(filter, e)
		if err := c.race("The filter has "+e.name, s, store); err != nil {
			return err
		}
	}
	// With other rows for every table, a store gets the catalog and the join orders but no front that fits.
	store, unlike := core.NewStore(c.budget), s
	for i, alias := range q.aliases {
		unlike.KnownRows = append(unlike.KnownRows, api.KnownRows{Tables: []string{alias}, Rows: 1000.5 + float64(i)})
	}
	if _, _, err := timed(unlike, store); err != nil {
		return err
	}
	return c.race("The same, with no front in the store that fits", s, store)
}

// race plans a scenario without the store and with it, and checks that the results are the same.
func (c *comparison) race(name string, s api.Scenario, store *core.Store) error {
	cold, coldTime, err := timed(s, nil)
	if err != nil {
		return err
	}
	warm, warmTime, err := timed(s, store)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(c.rows, func(r *row) bool { return r.name == name }) {
		c.rows = append(c.rows, &row{name: name})
	}
	r := c.rows[slices.IndexFunc(c.rows, func(r *row) bool { return r.name == name })]
	r.cold, r.warm, r.gains = r.cold+coldTime, r.warm+warmTime, append(r.gains, coldTime.Seconds()/warmTime.Seconds())
	r.steps, r.reusedSteps = r.steps+warm.Search.Steps, r.reusedSteps+warm.Search.ReusedSteps
	if warm.Search.ReusedSteps == warm.Search.Steps {
		r.whole++
	}
	warm.Search.ReusedFronts, warm.Search.ReusedSteps = 0, 0
	for _, plan := range draw.Choices(warm) {
		for _, n := range draw.Nodes(plan, warm) {
			n.Warp = false
		}
	}
	if !reflect.DeepEqual(warm, cold) {
		return fmt.Errorf("%s: the store changed the result", name)
	}
	return nil
}

// timed returns the process's CPU time for one call, with the garbage collection that it causes.
func timed(s api.Scenario, store *core.Store) (*api.Result, time.Duration, error) {
	runtime.GC()
	start := timing.CPU()
	result, err := core.Optimize(context.Background(), s, core.Options{Store: store})
	return result, timing.CPU() - start, err
}

func (c *comparison) print(w io.Writer, title string) {
	fmt.Fprintf(w, "%s. Means of %d plans.\n\n", title, len(c.held))
	fmt.Fprintln(w, "| | Cold ms | Warm ms | Cold over warm | Its median | Steps reused | Whole fronts reused |\n|---|---|---|---|---|---|---|")
	for _, r := range c.rows {
		slices.Sort(r.gains)
		mean := func(total time.Duration) float64 { return total.Seconds() * 1000 / float64(len(r.gains)) }
		fmt.Fprintf(w, "| %s | %.1f | %.1f | %.2f | %.2f | %.0f%% | %d |\n",
			r.name, mean(r.cold), mean(r.warm), mean(r.cold)/mean(r.warm), r.gains[len(r.gains)/2], 100*float64(r.reusedSteps)/float64(r.steps), r.whole)
	}
	slices.Sort(c.held)
	fmt.Fprintf(w, "\nThe first plan leaves a median of %.1f MB in the store, and at most %.1f.\n\n", float64(c.held[len(c.held)/2])/1e6, float64(slices.Max(c.held))/1e6)
}
