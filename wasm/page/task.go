//go:build js

package main

import (
	"time"

	"github.com/planfront/planfront/wasm/jsvalue"
)

// afterPause runs an action in a browser task of its own. Go's own timers would
// not: all that fall due during a redraw run, and redraw, before its task ends.
func afterPause(pause time.Duration, action func()) *time.Timer {
	return time.AfterFunc(pause, func() {
		report(jsvalue.Global("window").Call("setTimeout", jsvalue.Once(action)).Err())
	})
}

// beforePaint runs an action that measures elements when the browser has to lay them out anyway.
func beforePaint(action func()) {
	report(jsvalue.Global("window").Call("requestAnimationFrame", jsvalue.Once(action)).Err())
}
