//go:build unix

package timing

import (
	"syscall"
	"time"
)

// CPU returns the processor time of this process so far, which other programs disturb less than the clock.
func CPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
