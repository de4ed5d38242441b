package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"time"

	"github.com/planfront/planfront/core"
)

// interruptibly lets Ctrl-C cancel an operation of the library. A second one, or one at any other time, ends the process at once.
func interruptibly[Request, Result any](
	ctx context.Context, operate func(context.Context, Request, core.Options) (Result, error), request Request, options core.Options,
) (Result, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop)
	return operate(ctx, request, options)
}

// withProgress is interruptibly for a search, whose progress it shows if stderr is a terminal.
func withProgress[Request, Result any](
	ctx context.Context, operate func(context.Context, Request, core.Options) (Result, error), request Request, stderr io.Writer,
) (Result, error) {
	var options core.Options
	if isTerminal(stderr) {
		line := newProgressLine(stderr, time.Now)
		defer line.erase()
		options.Progress = line.update
	}
	return interruptibly(ctx, operate, request, options)
}
