package tree

import (
	"fmt"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/textutil"
)

const whitespace = " \t\n"

// scanner is a place in a document whose lines all end in \n. A fault
// ends the reading at once: fail panics with it, and Read recovers.
type scanner struct {
	source string
	at     int
	// start and line are where the current markup or text begins.
	start int
	line  int32
}

func (s *scanner) rest() string { return s.source[s.at:] }

// begin starts the next markup or text.
func (s *scanner) begin() {
	s.line += int32(strings.Count(s.source[s.start:s.at], "\n"))
	s.start = s.at
}

func (s *scanner) take(length int) string {
	s.at += length
	return s.source[s.at-length : s.at]
}

func (s *scanner) accept(token string) bool {
	found := strings.HasPrefix(s.rest(), token)
	if found {
		s.at += len(token)
	}
	return found
}

// require takes a token, or else fails with what was expected.
func (s *scanner) require(token, what string) {
	if !s.accept(token) {
		s.expected(what)
	}
}

func (s *scanner) skipSpace() { s.at = len(s.source) - len(strings.TrimLeft(s.rest(), whitespace)) }

// before takes the text up to any of the given characters, or else all the rest.
func (s *scanner) before(stops string) string {
	if length := strings.IndexAny(s.rest(), stops); length >= 0 {
		return s.take(length)
	}
	return s.take(len(s.rest()))
}

// through takes the text up to a delimiter, and skips that.
func (s *scanner) through(delimiter string) string {
	text, _, found := strings.Cut(s.rest(), delimiter)
	if !found {
		s.unfinished()
	}
	s.at += len(text) + len(delimiter)
	return text
}

func (s *scanner) fail(code api.Code, offset int, format string, args ...any) {
	line, column := textutil.Position(s.source, offset)
	panic(&api.Error{Code: code, Message: fmt.Sprintf(format, args...), Path: "xml", Source: api.InXML, Line: line, Column: column})
}

func (s *scanner) malformed(offset int, format string, args ...any) {
	s.fail(api.SyntaxError, offset, "malformed XML: "+format, args...)
}

func (s *scanner) expected(what string) {
	if s.rest() == "" {
		s.unfinished()
	}
	s.malformed(s.at, "expected %s", what)
}

func (s *scanner) unfinished() {
	s.malformed(len(s.source), "the document ends inside %q, which starts on line %d", textutil.Excerpt(s.source[s.start:]), s.line)
}

// isCharacter is the production Char.
func isCharacter(c rune) bool {
	return ' ' <= c && c < 0xD800 || c == '\t' || c == '\n' || c == '\r' || 0xE000 <= c && c < 0xFFFE || 0x10000 <= c && c <= 0x10FFFF
}

// IsNameStart is the production NameStartChar, without the colon.
func IsNameStart(c rune) bool {
	if c < 0xC0 {
		return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_'
	}
	return c < 0x300 && c != '×' && c != '÷' || 0x370 <= c && c < 0x2000 && c != 0x37E || c == 0x200C || c == 0x200D ||
		0x2070 <= c && c < 0x2190 || 0x2C00 <= c && c < 0x2FF0 || 0x3001 <= c && c < 0xD800 ||
		0xF900 <= c && c < 0xFDD0 || 0xFDF0 <= c && c < 0xFFFE || 0x10000 <= c && c < 0xF0000
}

// IsNameChar is the production NameChar, without the colon.
func IsNameChar(c rune) bool {
	return IsNameStart(c) || '0' <= c && c <= '9' || c == '-' || c == '.' || c == '·' || 0x300 <= c && c < 0x370 || c == '‿' || c == '⁀'
}

// nameLength returns the length of the name that text starts with, or 0.
func nameLength(text string) int {
	for i, c := range text {
		if c != ':' && !IsNameStart(c) && (i == 0 || !IsNameChar(c)) {
			return i
		}
	}
	return len(text)
}

// qualifiedName reads a name, and leaves its namespace to be resolved.
func (s *scanner) qualifiedName(what string) Name {
	written := s.take(nameLength(s.rest()))
	prefix, local, _ := strings.Cut(written, ":")
	switch {
	case written == "":
		s.expected(what)
	case strings.Contains(local, ":"):
		s.malformed(s.at-len(written), "the name %s has more than one colon", textutil.Excerpt(written))
	case prefix == "" || local == "":
		return Name{Local: written}
	}
	return Name{Prefix: prefix, Local: local}
}
