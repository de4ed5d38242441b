package httpapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/planfront/planfront/core/api"
)

// The error codes that only HTTP has.
const (
	NotFound         api.Code = "not_found"
	MethodNotAllowed api.Code = "method_not_allowed"
	Unauthorized     api.Code = "unauthorized"
	BodyTooLarge     api.Code = "body_too_large"
)

// Failure is the body of every response with an error status.
type Failure struct {
	Error *api.Error `json:"error"`
}

func refuse(code api.Code, format string, args ...any) error {
	return &api.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// statuses has the codes that are not answered with 422.
var statuses = map[api.Code]int{
	api.InvalidJSON:  http.StatusBadRequest,
	api.UnknownField: http.StatusBadRequest,
	Unauthorized:     http.StatusUnauthorized,
	NotFound:         http.StatusNotFound,
	MethodNotAllowed: http.StatusMethodNotAllowed,
	BodyTooLarge:     http.StatusRequestEntityTooLarge,
	api.Internal:     http.StatusInternalServerError,
}

// failure tells the caller what the request did wrong. The cause of any other
// error goes to the log alone.
func (h *handler) failure(ctx context.Context, err error) reply {
	if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.Code != api.Internal {
		return failureReply(refusal)
	}
	if ctx.Err() == nil {
		h.log.Printf("fault: %v", err)
	}
	return internalFailure()
}

func internalFailure() reply {
	return failureReply(&api.Error{Code: api.Internal, Message: "a fault in Planfront stopped this request; the server's log has the cause"})
}

func failureReply(refusal *api.Error) reply {
	return plainReply(cmp.Or(statuses[refusal.Code], http.StatusUnprocessableEntity), Failure{refusal})
}
