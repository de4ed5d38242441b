// Package suggest builds errors about unknown names, offering the nearest known one.
package suggest

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/planfront/planfront/core/api"
)

// longestName keeps the quadratic edit distance away from pasted garbage.
const longestName = 200

// Nearest returns the known name that name is most likely a slip for, or "".
func Nearest(name string, known []string) string {
	if len(name) > longestName {
		return ""
	}
	// Swapping two letters counts as two edits, so all but the shortest names get two.
	length := utf8.RuneCountInString(name)
	allowed := min(length/2, max(2, length/3))
	nearest := ""
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if distance <= allowed && candidate != name {
			nearest, allowed = candidate, distance-1
		}
	}
	return nearest
}

// Unknown returns the error `unknown what "name"`, with a suggestion for a near
// miss. The caller adds the place.
func Unknown(code api.Code, what, name string, known []string) *api.Error {
	err := &api.Error{Code: code, Message: fmt.Sprintf("unknown %s %q", what, name), Suggestion: Nearest(name, known)}
	if err.Suggestion != "" {
		err.Message += fmt.Sprintf("; did you mean %q?", err.Suggestion)
	}
	return err
}
