package protocol

import (
	"errors"

	"github.com/planfront/planfront/wasm/jsvalue"
)

// Post sends the message through anything that has postMessage.
func (m Message) Post(port jsvalue.Value) error {
	message := jsvalue.Global("Object").New()
	return errors.Join(
		message.Set("kind", string(m.Kind)),
		message.Set("id", m.ID),
		message.Set("body", jsvalue.FromBytes(m.Body)),
		port.Call("postMessage", message).Err(),
	)
}

// Read converts a message from JavaScript.
func Read(message jsvalue.Value) Message {
	return Message{Kind: Kind(message.Get("kind").String()), ID: message.Get("id").Int(), Body: message.Get("body").Bytes()}
}
