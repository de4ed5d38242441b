package core

import (
	"context"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/workload"
	"github.com/planfront/planfront/core/internal/scenario"
)

// Workload plans several queries together, so that work they have in common is done once, and advises join indexes.
//
// A fault in the request is an *api.Error, whose Path names the query if it is in one. If ctx ends first, the error is ctx's.
func Workload(ctx context.Context, request api.WorkloadRequest, options Options) (*api.WorkloadResult, error) {
	return workload.Run(ctx, request, options.Limits.OrDefault(), options.Progress)
}

// SplitQueries cuts a SQL script at its semicolons into the queries of a workload. It leaves
// their syntax to Workload, and fails with an *api.Error only on a bad frequency or past a limit.
func SplitQueries(script string, limits api.Limits) ([]api.ScriptQuery, error) {
	return scenario.SplitQueries(script, limits.OrDefault())
}
