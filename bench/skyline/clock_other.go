//go:build !unix

package main

import "time"

var started = time.Now()

func now() time.Duration { return time.Since(started) }
