//go:build js

// Command methods runs the operations of the page's other views, in a Web
// Worker for each. It is a module apart from the engine's, so that a first
// visit does not download it.
package main

import (
	"github.com/planfront/planfront/ui/protocol"
	"github.com/planfront/planfront/wasm/worker"
)

func main() {
	worker.Serve(map[protocol.Kind]worker.Handler{
		protocol.Allocate: allocate,
		protocol.Workload: workload,
		protocol.Skyline:  skyline,
		protocol.Path:     path,
	})
}
