//go:build js

package main

import (
	"github.com/planfront/planfront/ui"
	"github.com/planfront/planfront/wasm/jsvalue"
)

// WatchSize hangs its observer on the element, so that the two go away together.
func (b *browser) WatchSize(selector string, resized func(width, height float64)) {
	target := element(selector)
	if !target.Truthy() || target.Get("sizeObserver").Truthy() {
		return
	}
	observer := jsvalue.Global("ResizeObserver").New(jsvalue.Func(func(jsvalue.Value) {
		if size := rectOf(element(selector)); size.width > 0 {
			b.update(func(*ui.App) { resized(size.width, size.height) })
		}
	}))
	report(target.Set("sizeObserver", observer))
	report(observer.Call("observe", target).Err())
}
