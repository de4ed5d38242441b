//go:build js

package main

import (
	"encoding/json"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/wasm/worker"
)

func allocate(r *worker.Request) ([]byte, error) {
	request, err := api.Decode[api.AllocateRequest](r.Body)
	if err != nil {
		return nil, err
	}
	result, err := core.Allocate(r.Context, request, core.Options{Progress: func(api.Progress) { r.Listen() }})
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}
