package textutil

import (
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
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
	lower, nearest := strings.ToLower(name), ""
	for _, candidate := range known {
		if len(candidate) > longestName || candidate == name {
			continue
		}
		if distance := levenshtein.ComputeDistance(lower, strings.ToLower(candidate)); distance <= allowed {
			nearest, allowed = candidate, distance-1
		}
	}
	return nearest
}
