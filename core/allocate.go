package core

import (
	"context"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/allocate"
)

// Allocate spreads a plan of the scenario's front over the nodes of a grid, and
// simulates its run with the request's failures.
//
// A run that a failure ends is a result whose Completed is false, not an error.
// The errors are those of Optimize. Progress hears of the search for the plan.
// With a Store, a request that differs only in its failures and recovery is not allocated again.
func Allocate(ctx context.Context, request api.AllocateRequest, options Options) (*api.AllocateResult, error) {
	return allocate.Run(ctx, request, options.Limits.OrDefault(), options.Store.shared(), options.Progress)
}

// GenerateGrid returns the scenario that an AllocateRequest's Generate stands for.
// A fault in the spec is an *api.Error.
func GenerateGrid(spec api.GridSpec, limits api.Limits) (api.Scenario, error) {
	return allocate.GenerateGrid(spec, limits.OrDefault())
}
