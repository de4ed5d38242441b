//go:build js

// Package worker carries the protocol's messages to and from a Web Worker, and is the loop that runs there.
package worker

import (
	"context"
	"encoding/json"
	"time"

	"github.com/planfront/planfront/ui/protocol"
	"github.com/planfront/planfront/wasm/jsvalue"
)

// listenEvery is how often a busy worker pauses, as it sees no messages while it computes.
const listenEvery = 40 * time.Millisecond

// Handler returns a request's result.
type Handler func(*Request) ([]byte, error)

// Request is a message of the page's that is being worked on.
type Request struct {
	protocol.Message
	// Context ends when the page sends another message, which only Listen lets in.
	Context  context.Context
	listened time.Time
}

// Serve answers the page's requests, one at a time, for ever.
func Serve(handlers map[protocol.Kind]Handler) {
	waiting := make(chan *Request, 1)
	cancel := func() {}
	Check(jsvalue.Global("self").On("message", func(event jsvalue.Value) {
		cancel()
		select {
		case <-waiting: // overtaken before it started
		default:
		}
		next := &Request{Message: Read(event.Get("data"))}
		next.Context, cancel = context.WithCancel(context.Background())
		waiting <- next
	}))
	new(Request).Reply(protocol.Ready, nil)
	for next := range waiting {
		next.Reply(protocol.Heard, nil)
		if handler := handlers[next.Kind]; handler != nil {
			next.serve(handler)
		}
	}
}

func (r *Request) serve(handler Handler) {
	r.listened = time.Now()
	result, err := handler(r)
	switch {
	case r.Context.Err() != nil: // nobody waits for the answer
	case err == nil:
		r.Reply(protocol.Done, result)
	default:
		r.Reply(protocol.Failed, protocol.FailureBody(err))
	}
}

// Listen lets a newer request in, if that is due. Call it every few milliseconds:
// the page replaces a worker that ignores one for seconds.
func (r *Request) Listen() {
	if time.Since(r.listened) >= listenEvery {
		time.Sleep(time.Millisecond)
		r.listened = time.Now()
	}
}

// Reply sends the page a message about the request.
func (r *Request) Reply(kind protocol.Kind, body []byte) {
	Check(Post(jsvalue.Global("self"), protocol.Message{Kind: kind, ID: r.ID, Body: body}))
}

// ReplyJSON sends a value as a message's body.
func ReplyJSON[T any](r *Request, kind protocol.Kind, value T) {
	body, err := json.Marshal(value)
	Check(err)
	r.Reply(kind, body)
}

// Check ends the worker on a fault of its own. The page says so and starts another.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}
