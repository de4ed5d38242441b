package parse

import "strings"

// splitter reads text as psql does: it finds the semicolons that end
// statements, and sets backslash commands and COPY data aside.
type splitter struct {
	scanner
	// asides are the stretches, in order, that the parser must not see.
	asides   []token
	previous token
	// first is the keyword that began the statement, once started is set.
	first   keyword
	started bool
	// parentheses and blocks hold back semicolons, as in a rule's actions and a
	// function's BEGIN ATOMIC ... END.
	parentheses, blocks int
	dataFollows         bool
	// unfinished is set once COPY data has run to the end of the text.
	unfinished *failure
}

func newSplitter(text string) *splitter { return &splitter{scanner: scanner{text: text}} }

func (s *splitter) next() token {
	t := s.scanner.next()
	for ; t.kind == psqlLine || t.kind == oddSpace; t = s.scanner.next() {
		s.asides = append(s.asides, t)
		if t.kind == psqlLine && copiesFromInput(s.text[t.start+1:t.end]) {
			s.skipData()
		}
	}
	// Any keyword is a plain name behind a dot, and CASE and END are labels behind AS.
	if s.previous.kind == dot || s.previous.keyword == kwAs && (t.keyword == kwCase || t.keyword == kwEnd) {
		t.keyword = notKeyword
	}
	if !s.started {
		s.first, s.started = t.keyword, true
	}
	s.track(t)
	if t.kind == semicolon && s.parentheses <= 0 && s.blocks == 0 {
		t.kind = endOfStatement
		if s.dataFollows {
			s.skipData()
		}
		s.started, s.parentheses, s.dataFollows = false, 0, false
	}
	s.previous = t
	return t
}

func (s *splitter) track(t token) {
	switch {
	case t.kind == opening:
		s.parentheses++
	case t.kind == closing:
		s.parentheses--
	case t.keyword == kwAtomic && s.previous.keyword == kwBegin, t.keyword == kwCase && s.blocks > 0:
		s.blocks++
	case t.keyword == kwEnd && s.blocks > 0:
		s.blocks--
	case t.keyword == kwStdin && s.first == kwCopy && s.parentheses == 0:
		s.dataFollows = true
	}
}

// copiesFromInput reports whether a psql command is "copy ... from stdin".
func copiesFromInput(command string) bool {
	words := scanner{text: command}
	if words.next().keyword != kwCopy {
		return false
	}
	for t := words.next(); t.kind != endOfText; t = words.next() {
		if t.keyword == kwStdin {
			return true
		}
	}
	return false
}

// skipData sets aside the rest of the line and all lines up to `\.`.
func (s *splitter) skipData() {
	start := s.pos
	for ; ; s.pos++ {
		lineStart := s.pos
		s.skipToLineEnd()
		if strings.TrimRight(s.text[lineStart:s.pos], " \t") == `\.` {
			break
		}
		if s.pos == len(s.text) {
			s.unfinished = &failure{offset: start, message: `the data of this COPY has no end; close it with a line that holds only \.`}
			break
		}
	}
	s.asides = append(s.asides, token{start: start, end: s.pos})
}

// blanked returns text[start:end] with a space for each byte set aside, so
// that offsets stay as they are. It forgets the asides seen so far.
func (s *splitter) blanked(start, end int) string {
	var blanked []byte
	for _, aside := range s.asides {
		if aside.start < start || aside.end > end {
			continue
		}
		if blanked == nil {
			blanked = []byte(s.text[start:end])
		}
		for i := aside.start; i < aside.end; i++ {
			blanked[i-start] = ' '
		}
	}
	s.asides = s.asides[:0]
	if blanked == nil {
		return s.text[start:end]
	}
	return string(blanked)
}
