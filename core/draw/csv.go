package draw

import (
	"strconv"
	"strings"
	"unicode"
)

// inertCell puts an apostrophe before what a spreadsheet would run as a formula: at
// the start, and after a semicolon, tab or line end, where some locales start a new cell.
func inertCell(text string) string {
	if _, err := strconv.ParseInt(text, 10, 64); err == nil && text[0] != '+' {
		return text
	}
	var b strings.Builder
	starts := true
	for _, r := range text {
		if starts && strings.ContainsRune("=+-@＝＋－＠", r) {
			b.WriteByte('\'')
		}
		b.WriteRune(r)
		starts = strings.ContainsRune(";\t\r\n", r) || starts && (unicode.IsSpace(r) || r == '"')
	}
	return b.String()
}
