//go:build js && wasm

// Command edge is the HTTP API as a Cloudflare Worker. Each request gets a new
// instance of this program.
package main

import (
	"os"
	"runtime/debug"

	"github.com/syumai/workers"
	"github.com/syumai/workers/cloudflare"

	"github.com/planfront/planfront/internal/httpapi"
)

// heapTarget makes the collector work harder near the Worker's 128 MB, because
// WebAssembly memory never shrinks.
const heapTarget = 64 << 20

func main() {
	debug.SetMemoryLimit(heapTarget)
	workers.Serve(httpapi.New(httpapi.Config{
		Operations: httpapi.Operations(),
		Limits:     httpapi.EdgeLimits(),
		Token:      cloudflare.Getenv(httpapi.TokenVariable),
		Workers:    1,
		Log:        os.Stderr,
	}))
}
