package core

import (
	"context"

	"github.com/planfront/planfront/core/api"
)

// Workload is not built yet.
func Workload(context.Context, api.WorkloadRequest, Options) (*api.WorkloadResult, error) {
	return nil, &api.Error{Code: api.Unsupported, Message: "workload is not built yet"}
}
