package parse

import (
	"strconv"
	"strings"
)

// Renumber gives each parameter of a text the number that replace returns for its own.
func Renumber(text string, replace func(number int) int) string {
	if !strings.Contains(text, "$") {
		return text
	}
	var renumbered strings.Builder
	s, copied := scanner{text: text}, 0
	for t := s.next(); t.kind != endOfText; t = s.next() {
		if text[t.start:t.end] != "$" {
			continue
		}
		for s.pos < len(text) && isDigit(text[s.pos]) {
			s.pos++
		}
		if number, err := strconv.Atoi(text[t.end:s.pos]); err == nil {
			renumbered.WriteString(text[copied:t.end] + strconv.Itoa(replace(number)))
			copied = s.pos
		}
	}
	return renumbered.String() + text[copied:]
}

// HasParameters reports whether a text mentions any.
func HasParameters(text string) (found bool) {
	Renumber(text, func(number int) int { found = true; return number })
	return found
}
