//go:build js

package main

import (
	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/ui/documentview/wire"
	"github.com/planfront/planfront/wasm/worker"
)

// path answers the queries without warp edges and with them.
func path(r *worker.Request) ([]byte, error) {
	request, err := wire.Asked(r.Body)
	if err != nil {
		return nil, err
	}
	// The two runs share the parsed document. No edge outlives the request, as the view shows each being recorded.
	const storeBytes = 256 << 20
	options := core.Options{Progress: func(api.Progress) { r.Listen() }, Store: core.NewStore(storeBytes)}
	plain := request
	plain.Warp, plain.Outline, plain.Matches = new(false), 0, new(0)
	without, err := core.Path(r.Context, plain, options)
	if err != nil {
		return nil, err
	}
	with, err := core.Path(r.Context, request, options)
	if err != nil {
		return nil, err
	}
	return wire.Pack(with, without)
}
