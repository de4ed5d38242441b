//go:build js

package main

import (
	"context"

	"github.com/planfront/planfront/wasm/worker"
)

// listening lets a newer request in whenever the work checks for one.
type listening struct {
	context.Context
	request *worker.Request
}

func (l listening) Err() error {
	l.request.Listen()
	return l.Context.Err()
}
