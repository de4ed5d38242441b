package core

import (
	"context"

	"github.com/planfront/planfront/core/api"
)

// Path is not built yet.
func Path(context.Context, api.PathRequest, Options) (*api.PathResult, error) {
	return nil, &api.Error{Code: api.Unsupported, Message: "path is not built yet"}
}
