package protocol

import (
	"encoding/json"
	"errors"

	"github.com/planfront/planfront/core/api"
)

// FailureBody returns the body of a Failed message.
func FailureBody(err error) []byte {
	failure := &api.Error{Code: api.Internal, Message: err.Error()}
	errors.As(err, &failure)
	body, _ := json.Marshal(failure) // strings and whole numbers always encode
	return body
}

// Failure returns the error that a Failed message holds.
func Failure(message Message) error {
	var failure api.Error
	if err := json.Unmarshal(message.Body, &failure); err != nil {
		return err
	}
	return &failure
}
