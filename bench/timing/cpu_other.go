//go:build !unix

package timing

import "time"

var started = time.Now()

// CPU falls back on the clock.
func CPU() time.Duration { return time.Since(started) }
