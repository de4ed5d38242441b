//go:build js

package main

import (
	"github.com/planfront/planfront/ui/protocol"
	"github.com/planfront/planfront/wasm/skywork"
	"github.com/planfront/planfront/wasm/worker"
)

var skylineWorker skywork.Worker

func skyline(r *worker.Request) ([]byte, error) {
	return nil, skylineWorker.Serve(r.Context, r.Body, skylinePage{r})
}

type skylinePage struct{ *worker.Request }

func (p skylinePage) Report(body []byte) { p.Reply(protocol.Report, body) }
