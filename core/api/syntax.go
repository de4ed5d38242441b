package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/planfront/planfront/core/internal/base/textutil"
)

func checkSyntax(text string) *Error {
	if offset := textutil.FirstNonText(text); offset >= 0 {
		return Error{Code: InvalidJSON, Message: textutil.NonText}.at(text, offset)
	}
	if strings.TrimSpace(text) == "" {
		return Error{Code: InvalidJSON, Message: "the JSON is empty"}.at(text, 0)
	}
	data := []byte(text)
	if json.Valid(data) {
		return nil
	}
	err := json.Unmarshal(data, new(json.RawMessage))
	offset := 0
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = int(syntax.Offset) - 1
	}
	offset, cause := explainSyntax(text, offset, err.Error())
	return Error{Code: InvalidJSON, Message: "malformed JSON: " + cause}.at(text, offset)
}

// explainSyntax names the usual slips of JSON written by hand, given encoding/json's cause.
func explainSyntax(text string, offset int, cause string) (int, string) {
	const space = " \t\r\n"
	before := strings.TrimRight(text[:offset], space)
	found, _ := utf8.DecodeRuneInString(text[offset:])
	switch {
	case strings.HasPrefix(text[offset:], "```"):
		return offset, "remove the Markdown fence around the text"
	case !strings.ContainsAny(strings.TrimLeft(text, space)[:1], "{[/#"):
		return len(text) - len(strings.TrimLeft(text, space)), "the text must start with {"
	case strings.Contains(cause, "end of JSON"):
		return len(strings.TrimRight(text, space)), "the text ends before every bracket and quote is closed"
	case strings.Contains(cause, "max depth"):
		return offset, "the brackets nest too deeply"
	case strings.Contains(cause, "after top-level value"):
		return offset, "more text follows the closing bracket"
	case strings.Contains(cause, "in string literal"):
		return offset, `a string cannot hold a line break or a tab; close it, or write \n or \t`
	case strings.Contains(cause, "escape"):
		return offset, `invalid escape in a string; write a backslash as \\`
	case strings.HasPrefix(text[offset:], "NaN"), strings.HasPrefix(text[offset:], "Infinity"):
		return offset, "JSON has no NaN or Infinity; write a finite number, or leave the field out"
	case strings.HasSuffix(before, ",") && (found == '}' || found == ']'):
		return len(before) - 1, "remove the comma before the closing bracket"
	}
	return offset, explainCharacter(before, found, cause)
}

// explainCharacter explains a character that cannot follow the text before it.
func explainCharacter(before string, found rune, cause string) string {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, ","))
	switch {
	case found == '/' || found == '#':
		return "JSON has no comments"
	case strings.HasSuffix(cause, "after object key"):
		return "a colon is missing before this"
	case unicode.IsDigit(last) && (unicode.IsDigit(found) || found == '_'):
		return "write numbers without separators or leading zeros, as in 1500000.5"
	case strings.Contains(cause, "after ") && strings.ContainsRune(`"{[`, found):
		return "a comma is missing before this"
	case strings.ContainsRune("'‘’“”„", found), unicode.IsLetter(found) && strings.Contains(cause, "object key string"):
		return "names and strings take straight double quotes"
	case unicode.IsLetter(found) && !strings.Contains(cause, "after "):
		return "write strings in double quotes, and true, false and null in lower case"
	}
	return fmt.Sprintf("unexpected character %+q", found)
}
