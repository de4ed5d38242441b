package parse

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"
	"github.com/sqlc-dev/oliphant/parser"

	"github.com/planfront/planfront/core/internal/base/textutil"
)

// longestRetry caps the bytes that are parsed again for the sake of a better message.
const longestRetry = 1 << 20

// failure is an error at a byte offset, which is negative if there is none.
type failure struct {
	offset              int
	message, suggestion string
}

// attempt runs the parser.
func attempt(text string) ([]*ast.RawStmt, *failure) {
	tree, err := parser.ParseToTree(text)
	if err == nil {
		return tree.Stmts, nil
	}
	f := &failure{offset: -1, message: err.Error()}
	if placed, ok := errors.AsType[*parser.Error](err); ok && placed.Cursorpos > 0 {
		f.offset = byteOffset(text, placed.Cursorpos-1)
	}
	return nil, f
}

func byteOffset(text string, characters int) int {
	for offset := range text {
		if characters == 0 {
			return offset
		}
		characters--
	}
	return len(text)
}

// explain turns the parser's failure into one that a person can act on.
func explain(text string, f *failure) *failure {
	if f.offset < 0 {
		return f
	}
	f = descend(text, f)
	if cause, near, ok := strings.Cut(f.message, ` at or near "`); ok {
		f.message = fmt.Sprintf(`%s at or near "%s"`, cause, textutil.Excerpt(strings.TrimSuffix(near, `"`)))
	}
	// An open comment is reported at the white space before it.
	f.offset = len(text) - len(strings.TrimLeft(text[f.offset:], " \t\r\n"))
	before, at := tokensAround(text, f.offset)
	if f.offset == len(text) && before.kind != endOfText {
		f.offset = before.end
	}
	if hint := quotingHint(text[before.start:at.end]); hint != "" {
		f.message += "; " + hint
		return f
	}
	for _, suspect := range []token{at, before} {
		if keyword := intendedKeyword(text, suspect, at); keyword != "" {
			message := fmt.Sprintf("syntax error at %q; did you mean %s?", text[suspect.start:suspect.end], keyword)
			return &failure{offset: suspect.start, message: message, suggestion: keyword}
		}
	}
	return f
}

// descend finds the true place of an error inside a parenthesized query. The
// parser gives such a query up, fails to read it as an expression instead, and
// reports that failure. Parsed alone, the query gets further.
func descend(text string, f *failure) *failure {
	for parsed := 0; parsed < longestRetry; {
		start, end := enclosingParentheses(text, f.offset)
		if start < 0 {
			break
		}
		parsed += end - start
		_, inner := attempt(text[start:end])
		if inner != nil && inner.offset < 0 {
			return &failure{offset: f.offset, message: inner.message}
		}
		if inner == nil || start+inner.offset <= f.offset {
			break
		}
		f = &failure{offset: start + inner.offset, message: inner.message}
	}
	return f
}

// enclosingParentheses returns the innermost group that is open at offset; start is -1 without one.
func enclosingParentheses(text string, offset int) (start, end int) {
	var open []int
	tokens := scanner{text: text}
	t := tokens.next()
	for ; t.kind != endOfText && t.start < offset; t = tokens.next() {
		if t.kind == opening {
			open = append(open, t.start)
		} else if t.kind == closing && len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	if len(open) == 0 {
		return -1, -1
	}
	for depth := 1; t.kind != endOfText; t = tokens.next() {
		switch t.kind {
		case opening:
			depth++
		case closing:
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return open[len(open)-1], t.end
}

func tokensAround(text string, offset int) (before, at token) {
	tokens := scanner{text: text}
	for at = tokens.next(); at.kind != endOfText && at.end <= offset; at = tokens.next() {
		before = at
	}
	return before, at
}

// quotingHint names the quotes of word processors and of other SQL dialects.
func quotingHint(text string) string {
	switch {
	case strings.ContainsAny(text, `'"`):
		return ""
	case strings.ContainsAny(text, "‘’“”"):
		return "replace the curly quotes with straight ones"
	case strings.Contains(text, "`"):
		return "PostgreSQL quotes names with double quotes, not backticks"
	}
	return ""
}

const commonKeywords = "SELECT FROM WHERE GROUP ORDER HAVING LIMIT OFFSET JOIN LEFT RIGHT INNER OUTER CROSS FULL USING " +
	"UNION INTERSECT EXCEPT DISTINCT WITH AND BETWEEN LIKE EXISTS CASE WHEN THEN ELSE END NULL NOT DESC OVER PARTITION " +
	"VALUES CREATE ALTER TABLE VIEW INDEX PRIMARY FOREIGN KEY UNIQUE REFERENCES DEFAULT CONSTRAINT"

// intendedKeyword returns a keyword that is spelled nearly like suspect and, in
// its place, gets the parser past the token after the one where it stopped.
func intendedKeyword(text string, suspect, stopped token) string {
	const shortest, mostCandidates = 3, 8
	if suspect.kind != word || suspect.end-suspect.start < shortest || len(text) > longestRetry/mostCandidates {
		return ""
	}
	typed := strings.ToUpper(text[suspect.start:suspect.end])
	if slices.Contains(strings.Fields(commonKeywords), typed) {
		return ""
	}
	best, furthest := "", (&scanner{text: text, pos: stopped.end}).next().start
	for keyword := range strings.FieldsSeq(commonKeywords) {
		if textutil.Nearest(typed, []string{keyword}) == "" {
			continue
		}
		reached := math.MaxInt
		mended := text[:suspect.start] + keyword + text[suspect.end:]
		if _, f := attempt(mended); f != nil {
			reached = descend(mended, f).offset - len(keyword) + len(typed)
		}
		if reached > furthest {
			best, furthest = keyword, reached
		}
	}
	return best
}
