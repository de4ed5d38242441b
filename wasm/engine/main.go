//go:build js

// Command engine plans scenarios for the page's Plans view, in a Web Worker.
package main

import (
	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/wasm/protocol"
	"github.com/planfront/planfront/wasm/worker"
)

// storeBytes is the memory for what one edit's search leaves to the next.
const storeBytes = 64 << 20

func main() {
	store := core.NewStore(storeBytes)
	worker.Serve(map[protocol.Kind]worker.Handler{
		protocol.Optimize: func(request *worker.Request) ([]byte, error) { return optimize(request, store) },
	})
}

func optimize(request *worker.Request, store *core.Store) ([]byte, error) {
	scenario, err := api.DecodeScenario(request.Body)
	if err != nil {
		return nil, err
	}
	scenario.Stages = true // any plan can be exported as a script
	scenario.Robustness = true
	reporter := newReporter(request, scenario.Search)
	result, err := core.Optimize(request.Context, scenario, core.Options{Progress: reporter.progress, Store: store})
	if err != nil {
		return nil, err
	}
	reporter.sendGeneration()
	return protocol.Pack(result)
}
