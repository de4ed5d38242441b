package parse

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"
)

// A statement that cannot be parsed need not fail a whole schema: PostgreSQL prints some views in a
// form that its own grammar refuses. What planning needs of such a statement is in its first words.

// modifiers may stand between CREATE and the kind of object.
const modifiers = " or replace temp temporary local global unlogged recursive materialized constraint event default trusted procedural "

// irrelevantKinds are the kinds of object that say nothing about a table's rows or a query's names.
const irrelevantKinds = " procedure trigger policy sequence statistics publication subscription role user group privileges" +
	" operator cast transform language conversion text server extension tablespace "

func listed(word, list string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// standIn returns statements that can take the place of one that does not parse, and reports whether any can.
func standIn(text string) ([]*ast.RawStmt, bool) {
	h, whole := headOf(text)
	if !whole {
		return nil, false
	}
	verb := h.word(0)
	if listed(verb, " comment grant revoke security ") {
		return nil, true
	}
	kind := 1
	for listed(h.word(kind), modifiers) {
		kind++
	}
	switch object := h.word(kind); {
	case listed(verb, " create alter ") && listed(object, irrelevantKinds):
		return nil, true
	case verb != "create":
	case object == "view":
		return firstToParse(h.before("(", "with", "as") + " as select")
	case object == "rule":
		return firstToParse(h.before("where", "do") + " do nothing")
	case object == "function":
		// Without its options a function is volatile, which promises nothing.
		return firstToParse(h.before("begin", "return")+" return null", h.before("(")+"() return null")
	}
	return nil, false
}

func firstToParse(texts ...string) ([]*ast.RawStmt, bool) {
	for _, text := range texts {
		if statements, failure := attempt(text); failure == nil && len(statements) == 1 {
			return statements, true
		}
	}
	return nil, false
}

// head is the first tokens of a statement.
type head struct {
	text   string
	tokens []token
}

// headTokens is enough for a function's signature, and too few to be costly to parse.
const headTokens = 200

// headOf also reports whether the text is one statement. For want of a
// semicolon, a bracket or a quote, it may have swallowed a table's DDL.
func headOf(text string) (h head, whole bool) {
	h.text = text
	tokens := newSplitter(text)
	var last token
	for t := tokens.next(); t.kind != endOfText; t = tokens.next() {
		if t.keyword == kwDefinition && len(h.tokens) > 0 {
			return h, false
		}
		last = t
		if len(h.tokens) < headTokens {
			h.tokens = append(h.tokens, t)
		}
	}
	return h, last.kind == endOfStatement || !strings.Contains(text[last.start:], ";")
}

func (h head) word(i int) string {
	if i >= len(h.tokens) {
		return ""
	}
	return strings.ToLower(h.text[h.tokens[i].start:h.tokens[i].end])
}

// before returns the text up to the first of some tokens, or "" if the head has none of them.
func (h head) before(stops ...string) string {
	for i, t := range h.tokens {
		if slices.Contains(stops, h.word(i)) && h.tokens[i-1].kind != dot {
			return h.text[:t.start]
		}
	}
	return ""
}
