package core

import (
	"context"

	"github.com/planfront/planfront/core/api"
)

// Allocate is not built yet.
func Allocate(context.Context, api.AllocateRequest, Options) (*api.AllocateResult, error) {
	return nil, &api.Error{Code: api.Unsupported, Message: "allocate is not built yet"}
}
