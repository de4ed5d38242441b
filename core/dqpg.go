package core

import (
	"context"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/dqpg"
)

// DQPG (distributed query plan generation) chooses the replica that supplies
// each table of an inner join. It returns the choices that no other beats on both
// total communication cost and total processing cost, or the best Search.Top.
//
// Its errors are those of Optimize. It reports generations, but no early fronts.
func DQPG(ctx context.Context, scenario api.Scenario, options Options) (*api.Result, error) {
	return dqpg.Run(ctx, scenario, options.Limits.OrDefault(), options.Progress)
}
