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

func main() {
	limits := httpapi.EdgeLimits()
	// WebAssembly memory never shrinks, so the collector must work harder well before the limit.
	debug.SetMemoryLimit(int64(limits.MemoryBytes) * 2 / 3)
	workers.ServeNonBlock(httpapi.New(httpapi.Config{
		Operations: httpapi.Operations(),
		Limits:     limits,
		Token:      cloudflare.Getenv(httpapi.TokenVariable),
		Workers:    1,
		Log:        os.Stderr,
	}))
	workers.Ready()
	// The instance is dropped after its response. Exiting then, as workers.Serve
	// does, would pull it from under a callback of the response's stream.
	select {}
}
