//go:build js

package main

import (
	"github.com/planfront/planfront/wasm/delta"
	"github.com/planfront/planfront/wasm/jsvalue"
)

// unpack restores the engine's module. The loader runs the page's module a
// second time for this, in a worker, whose time and memory the page does not miss.
func unpack(job jsvalue.Value) error {
	module, err := delta.Unpack(job.Get("delta").Bytes(), job.Get("base").Bytes())
	if err != nil {
		return err
	}
	bytes := jsvalue.FromBytes(module)
	return jsvalue.Global("self").Call("postMessage", bytes, jsvalue.Global("Array").Call("of", bytes.Get("buffer"))).Err()
}
