//go:build unix

package main

import (
	"syscall"
	"time"
)

// now is the CPU time of the process, which other programs disturb less than they do the clock.
func now() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
