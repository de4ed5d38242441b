//go:build js

package main

import (
	"encoding/json"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/ui/gridview/wire"
	"github.com/planfront/planfront/ui/protocol"
	"github.com/planfront/planfront/wasm/worker"
)

// allocations lets a new failure be simulated without planning and allocating again.
var allocations = core.NewStore(16 << 20)

// allocate reports the scene of one run, and then returns the outlook, which takes many.
func allocate(r *worker.Request) ([]byte, error) {
	request, err := api.Decode[api.AllocateRequest](r.Body)
	if err != nil {
		return nil, err
	}
	ctx, options, once := listening{r.Context, r}, core.Options{Store: allocations}, request
	once.Trials = new(0)
	result, err := core.Allocate(ctx, once, options)
	if err != nil {
		return nil, err
	}
	sql := request.SQL
	if sql == "" {
		generated, _ := core.GenerateGrid(*request.Generate, api.Limits{}) // Allocate has just done so
		sql = generated.SQL
	}
	worker.ReplyJSON(r, protocol.Report, wire.NewScene(*result, sql))
	if request.Trials == nil || *request.Trials > 0 {
		if result, err = core.Allocate(ctx, request, options); err != nil {
			return nil, err
		}
	}
	return json.Marshal(result.Outlook)
}
