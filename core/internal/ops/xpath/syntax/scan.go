package syntax

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/textutil"
	"github.com/planfront/planfront/core/internal/ops/xpath/tree"
)

// scanner reads a query on demand, since only the grammar knows whether * and
// div are operators. It keeps the first fault and then stands at the end, so
// the parser unwinds without checking for errors.
type scanner struct {
	text string
	// at is the start of the next token, and end is the end of the last.
	at, end int
	err     *api.Error
}

func (s *scanner) fail(code api.Code, offset int, format string, args ...any) {
	s.report(&api.Error{Code: code, Message: fmt.Sprintf(format, args...)}, offset)
}

func (s *scanner) report(err *api.Error, offset int) {
	if s.err == nil {
		s.err, err.Source = err, api.InXPath
		err.Line, err.Column = textutil.Position(s.text, offset)
	}
	s.at, s.end = len(s.text), len(s.text)
}

func (s *scanner) expected(what string) {
	if s.rest() == "" {
		s.fail(api.SyntaxError, s.at, "expected %s, but the query ends", what)
		return
	}
	s.fail(api.SyntaxError, s.at, "expected %s at %q", what, textutil.Excerpt(s.rest()))
}

func (s *scanner) rest() string { return s.text[s.at:] }

// since returns the text from an offset to the end of the last token.
func (s *scanner) since(start int) string { return s.text[start:max(start, s.end)] }

// take consumes a token of the given length, and the space after it.
func (s *scanner) take(length int) string {
	token := s.rest()[:length]
	s.end = s.at + length
	s.at = len(s.text) - len(skipSpace(s.text[s.end:]))
	return token
}

func skipSpace(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t' || text[0] == '\n' || text[0] == '\r') {
		text = text[1:]
	}
	return text
}

func (s *scanner) sees(token string) bool { return strings.HasPrefix(s.rest(), token) }

func (s *scanner) accept(token string) bool {
	if !s.sees(token) {
		return false
	}
	s.take(len(token))
	return true
}

func (s *scanner) require(token string) {
	if !s.accept(token) {
		s.expected(token)
	}
}

// name returns the name without a colon that text starts with, if any.
func name(text string) string {
	for i, c := range text {
		// The few letters that XML leaves out, such as µ, make a name that matches nothing.
		if !tree.IsNameStart(c) && (i == 0 || !tree.IsNameChar(c)) && !unicode.IsLetter(c) {
			return text[:i]
		}
	}
	return text
}

// nameBefore returns the next name if the given token follows it.
func (s *scanner) nameBefore(token string) string {
	next := name(s.rest())
	if !strings.HasPrefix(skipSpace(s.rest()[len(next):]), token) {
		return ""
	}
	return next
}

// numberLength returns the length of the number that text starts with, or 0.
// XPath 1.0 has no exponents, but libxml2 reads them, and so does the library in strings.
func numberLength(text string) int {
	digits := func(from int) int { return len(text) - len(strings.TrimLeft(text[from:], "0123456789")) }
	end := digits(0)
	if strings.HasPrefix(text[end:], ".") {
		end = digits(end + 1)
	}
	if end == 0 || text[:end] == "." {
		return 0
	}
	if exponent := end + 1; exponent < len(text) && (text[end] == 'e' || text[end] == 'E') {
		if text[exponent] == '+' || text[exponent] == '-' {
			exponent++
		}
		if digits(exponent) > exponent {
			return digits(exponent)
		}
	}
	return end
}

func (s *scanner) seesString() bool { return s.sees("'") || s.sees(`"`) }

func (s *scanner) stringLiteral() string {
	content, _, closed := strings.Cut(s.rest()[1:], s.rest()[:1])
	if !closed {
		s.fail(api.SyntaxError, s.at, "this string has no closing quote")
		return ""
	}
	s.take(len(content) + 2)
	return content
}
