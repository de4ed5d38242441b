//go:build js

package main

import (
	"encoding/json"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/wasm/worker"
)

func workload(r *worker.Request) ([]byte, error) {
	request, err := api.Decode[api.WorkloadRequest](r.Body)
	if err != nil {
		return nil, err
	}
	result, err := core.Workload(r.Context, request, core.Options{Progress: func(api.Progress) { r.Listen() }})
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}
