//go:build unix && !linux

package pgtest

import "syscall"

// stopWithParent does nothing: only Linux signals a process when its parent dies.
func stopWithParent(*syscall.SysProcAttr) {}
