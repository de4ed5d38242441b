package core

import (
	"context"

	"github.com/planfront/planfront/core/api"
)

// Skyline is not built yet.
func Skyline(context.Context, api.SkylineRequest, Options) (*api.SkylineResult, error) {
	return nil, &api.Error{Code: api.Unsupported, Message: "skyline is not built yet"}
}
