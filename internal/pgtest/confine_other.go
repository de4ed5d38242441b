//go:build !unix

package pgtest

import (
	"errors"
	"os/exec"
	"syscall"
)

const immediateShutdown = syscall.SIGKILL

func confine(*exec.Cmd) error { return errors.New("throwaway PostgreSQL servers need a Unix system") }
