//go:build js

// Command engine plans scenarios for the page, in a Web Worker.
package main

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/wasm/jsvalue"
	"github.com/planfront/planfront/wasm/protocol"
)

type request struct {
	protocol.Message
	ctx context.Context
}

func main() {
	waiting := make(chan request, 1)
	cancel := func() {}
	check(jsvalue.Global("self").On("message", func(event jsvalue.Value) {
		cancel()
		select {
		case <-waiting: // overtaken before it started
		default:
		}
		next := request{Message: protocol.Read(event.Get("data"))}
		next.ctx, cancel = context.WithCancel(context.Background())
		waiting <- next
	}))
	request{}.reply(protocol.Ready, nil)
	for next := range waiting {
		next.reply(protocol.Heard, nil)
		if next.Kind == protocol.Optimize {
			next.serve()
		}
	}
}

func (r request) serve() {
	packed, err := r.optimize()
	switch {
	case r.ctx.Err() != nil: // nobody waits for the answer
	case err == nil:
		r.reply(protocol.Done, packed)
	default:
		failure := &api.Error{Code: api.Internal, Message: err.Error()}
		errors.As(err, &failure)
		body, err := json.Marshal(failure)
		check(err)
		r.reply(protocol.Failed, body)
	}
}

func (r request) optimize() ([]byte, error) {
	scenario, err := api.DecodeScenario(r.Body)
	if err != nil {
		return nil, err
	}
	scenario.Stages = true // any plan can be exported as a script
	scenario.Robustness = true
	reporter := newReporter(r, scenario.Search)
	result, err := core.Optimize(r.ctx, scenario, core.Options{Progress: reporter.progress})
	if err != nil {
		return nil, err
	}
	reporter.sendGeneration()
	return protocol.Pack(result)
}

func (r request) reply(kind protocol.Kind, body []byte) {
	check(protocol.Message{Kind: kind, ID: r.ID, Body: body}.Post(jsvalue.Global("self")))
}

// check ends the worker on a fault of its own. The page says so and starts another.
func check(err error) {
	if err != nil {
		panic(err)
	}
}
