//go:build !unix

package pgtest

import (
	"errors"
	"os/exec"
	"syscall"
)

const immediateShutdown = syscall.SIGKILL

var errNotUnix = errors.New("throwaway PostgreSQL servers need a Unix system")

func confine(*exec.Cmd) error { return errNotUnix }

func handOver(string) error { return errNotUnix }
