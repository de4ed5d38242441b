// Package textutil finds places and near misses in the text that users write.
// It imports nothing of Planfront's, so that package api can use it.
package textutil

import (
	"strings"
	"unicode/utf8"
)

// ByteOrderMark starts many files saved on Windows.
const ByteOrderMark = "\uFEFF"

// Position returns the line and the column, in characters, of a byte offset.
// Both count from 1, as an editor shows them.
func Position(text string, offset int) (line, column int) {
	before := strings.TrimPrefix(text[:min(offset, len(text))], ByteOrderMark)
	breaks := strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	lineStart := strings.LastIndexAny(before, "\r\n") + 1
	return breaks + 1, utf8.RuneCountInString(before[lineStart:]) + 1
}

// FirstNonText returns the offset of the first NUL or invalid UTF-8, or -1.
func FirstNonText(text string) int {
	if utf8.ValidString(text) {
		return strings.IndexByte(text, 0)
	}
	for i, r := range text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD") {
			return i
		}
	}
	return -1
}

// NonText is the message for what FirstNonText finds.
const NonText = "this is not UTF-8 text, or it holds a NUL character; save the file as plain UTF-8"

// Excerpt returns the start of text's first line, short enough for a message.
func Excerpt(text string) string {
	const longest = 40
	count := 0
	for i, r := range text {
		if count == longest || r == '\n' || r == '\r' {
			return text[:i] + "..."
		}
		count++
	}
	return text
}
