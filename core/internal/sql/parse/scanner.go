package parse

import (
	"strings"

	"github.com/planfront/planfront/core/internal/base/textutil"
)

type tokenKind uint8

const (
	endOfText tokenKind = iota
	word
	// literal is a number, string, parameter or quoted name.
	literal
	operator
	opening
	closing
	comma
	dot
	semicolon
	// endOfStatement is a semicolon that the splitter found to end a statement.
	endOfStatement
	// psqlLine is a backslash command, up to the end of its line.
	psqlLine
	// oddSpace is a character that looks like white space or like nothing, but
	// that PostgreSQL would take as part of a name.
	oddSpace
)

type token struct {
	kind       tokenKind
	keyword    keyword
	start, end int
}

// scanner cuts text into tokens just finely enough to find statements and
// measure nesting. The parser's own scanner stops at the first psql line, and
// costs as much as parsing does. Malformed text is left for the parser to report.
type scanner struct {
	text string
	pos  int
}

func (s *scanner) next() token {
	s.skipSpaceAndComments()
	t := token{start: s.pos}
	if s.pos < len(s.text) {
		t.kind = s.scan()
	}
	t.end = s.pos
	if t.kind == word {
		t.keyword = keywordOf(s.text[t.start:t.end])
	}
	return t
}

func (s *scanner) scan() tokenKind {
	if size := s.oddSpaceSize(); size > 0 {
		s.pos += size
		return oddSpace
	}
	c := s.text[s.pos]
	s.pos++
	switch c {
	case '(', '[':
		return opening
	case ')', ']':
		return closing
	case ',':
		return comma
	case '.':
		return dot
	case ';':
		return semicolon
	case '\\':
		s.skipToLineEnd()
		return psqlLine
	case '\'', '"':
		s.skipQuoted(c, false)
		return literal
	case '$':
		s.skipDollarQuoted()
		return literal
	}
	switch {
	case isDigit(c):
		s.skipNumber()
		return literal
	case isLetter(c):
		return s.scanWord(c)
	case c == ':' && s.at(":"), c == '|' && s.at("|"):
		s.pos++
	}
	return operator
}

func (s *scanner) scanWord(first byte) tokenKind {
	if first|lowerCase == 'e' && s.at("'") {
		s.skipEscapeString()
		return literal
	}
	for s.pos < len(s.text) {
		if c := s.text[s.pos]; !isLetter(c) && !isDigit(c) && c != '$' || c >= firstNonASCII && s.oddSpaceSize() > 0 {
			break
		}
		s.pos++
	}
	return word
}

func (s *scanner) oddSpaceSize() int {
	if s.text[s.pos] < firstNonASCII {
		return 0
	}
	for _, space := range [...]string{textutil.ByteOrderMark, "\u00A0", "\u200B", "\u202F"} {
		if s.at(space) {
			return len(space)
		}
	}
	return 0
}

func (s *scanner) skipSpaceAndComments() {
	for s.pos < len(s.text) {
		switch c := s.text[s.pos]; {
		case c == ' ' || '\t' <= c && c <= '\r':
			s.pos++
		case c == '-' && s.at("--"):
			s.skipToLineEnd()
		case c == '/' && s.at("/*"):
			s.skipBlockComment()
		default:
			return
		}
	}
}

func (s *scanner) skipBlockComment() {
	for depth := 0; s.pos < len(s.text); {
		switch {
		case s.at("/*"):
			depth++
			s.pos += 2
		case s.at("*/"):
			s.pos += 2
			depth--
			if depth == 0 {
				return
			}
		default:
			s.pos++
		}
	}
}

func (s *scanner) skipToLineEnd() {
	for s.pos < len(s.text) && s.text[s.pos] != '\n' && s.text[s.pos] != '\r' {
		s.pos++
	}
}

func (s *scanner) skipNumber() {
	for s.pos < len(s.text) && (isDigit(s.text[s.pos]) || s.text[s.pos] == '.') {
		s.pos++
	}
}

// skipQuoted starts behind the opening quote.
func (s *scanner) skipQuoted(quote byte, escapes bool) {
	for s.pos < len(s.text) {
		c := s.text[s.pos]
		s.pos++
		doubled := c == quote && s.pos < len(s.text) && s.text[s.pos] == quote
		if doubled || escapes && c == '\\' {
			s.pos = min(s.pos+1, len(s.text))
		} else if c == quote {
			return
		}
	}
}

// skipEscapeString starts at the quote of E'...'. A string on a later line
// continues it, backslash escapes included.
func (s *scanner) skipEscapeString() {
	for s.at("'") {
		s.pos++
		s.skipQuoted('\'', true)
		s.skipSpaceAndComments()
	}
}

// skipDollarQuoted starts behind the first dollar sign, which may also be a parameter's.
func (s *scanner) skipDollarQuoted() {
	end := s.pos
	for end < len(s.text) && (isLetter(s.text[end]) || end > s.pos && isDigit(s.text[end])) {
		end++
	}
	if end == len(s.text) || s.text[end] != '$' {
		return
	}
	delimiter := s.text[s.pos-1 : end+1]
	_, after, _ := strings.Cut(s.text[end+1:], delimiter)
	s.pos = len(s.text) - len(after)
}

func (s *scanner) at(prefix string) bool { return strings.HasPrefix(s.text[s.pos:], prefix) }

const (
	lowerCase     = 0x20
	firstNonASCII = 0x80
)

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool {
	return 'a' <= c|lowerCase && c|lowerCase <= 'z' || c == '_' || c >= firstNonASCII
}
