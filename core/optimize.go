// Package core is Planfront as a library: it takes a query, the statistics of
// its tables and the sites that hold them, and returns the plans that no other
// beats on every objective.
//
// Requests, results and errors are the types of package api. Nothing here reads
// a file, a socket or a clock, and calls share nothing but a Store that the caller
// passes, so they may run concurrently and the same request always gives the same plans.
package core

import (
	"context"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/optimize"
)

// Options are what the caller decides, as opposed to the request. The zero value is ready to use.
type Options struct {
	// Progress, if set, is called on the calling goroutine every few
	// milliseconds of a search. A long search also reports early fronts.
	// Skyline and Path say what they report instead.
	Progress func(api.Progress)
	// Limits caps what the request may ask for.
	Limits api.Limits
	// Store, if set, lets a call reuse the work of earlier ones. It never changes an answer.
	Store *Store
}

// Optimize returns the Pareto front of the scenario's plans.
//
// A fault in the scenario is an *api.Error. If ctx ends first, the error is ctx's.
func Optimize(ctx context.Context, scenario api.Scenario, options Options) (*api.Result, error) {
	return optimize.Run(ctx, scenario, options.Limits.OrDefault(), options.Store.shared(), options.Progress)
}
