// Package suggest builds errors about unknown names, offering the nearest known one.
package suggest

import (
	"fmt"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/textutil"
)

// Unknown returns the error `unknown what "name"`, with a suggestion for a near
// miss. The caller adds the place.
func Unknown(code api.Code, what, name string, known []string) *api.Error {
	err := &api.Error{Code: code, Message: fmt.Sprintf("unknown %s %q", what, name), Suggestion: textutil.Nearest(name, known)}
	if err.Suggestion != "" {
		err.Message += fmt.Sprintf("; did you mean %q?", err.Suggestion)
	}
	return err
}
