package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/internal/textutil"
)

// DecodeScenario reads a scenario's JSON strictly. Malformed text, an unknown,
// repeated or missing field, a value of the wrong type and a newer version each
// give an *Error with a line and a column. Ranges and names are checked later,
// by the operation that uses the scenario.
func DecodeScenario(data []byte) (Scenario, error) {
	text := strings.TrimPrefix(string(data), textutil.ByteOrderMark)
	if err := checkSyntax(text); err != nil {
		return Scenario{}, err
	}
	// A newer format may have new fields, so its version is the cause to name.
	if err := checkVersion(text); err != nil {
		return Scenario{}, err
	}
	var scenario Scenario
	if err := newDecoder(text).value(reflect.ValueOf(&scenario).Elem()); err != nil {
		return Scenario{}, err
	}
	return scenario, nil
}

func checkSyntax(text string) *Error {
	if offset := textutil.FirstNonText(text); offset >= 0 {
		return (&Error{Code: InvalidJSON, Message: textutil.NonText}).at(text, offset)
	}
	if strings.TrimSpace(text) == "" {
		return (&Error{Code: InvalidJSON, Message: "the scenario is empty"}).at(text, 0)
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
	return (&Error{Code: InvalidJSON, Message: "malformed JSON: " + cause}).at(text, offset)
}

// explainSyntax names the usual slips of JSON written by hand.
func explainSyntax(text string, offset int, cause string) (int, string) {
	const space = " \t\r\n"
	before, rest := strings.TrimRight(text[:offset], space), text[offset:]
	switch {
	case strings.Contains(cause, "end of JSON"):
		return len(strings.TrimRight(text, space)), "the text ends before every bracket and quote is closed"
	case strings.Contains(cause, "after top-level value"):
		return offset, "more text follows the scenario"
	case strings.Contains(cause, "in string literal"):
		return offset, `a string cannot hold a line break or a tab; close it, or write \n or \t`
	case strings.Contains(cause, "escape"):
		return offset, `invalid escape in a string; write a backslash as \\`
	case strings.HasSuffix(before, ",") && (rest[0] == '}' || rest[0] == ']'):
		return len(before) - 1, "remove the comma before the closing bracket"
	case rest[0] == '/' || rest[0] == '#':
		return offset, "JSON has no comments"
	case rest[0] == '\'' || strings.HasPrefix(rest, "“") || strings.HasPrefix(rest, "”"):
		return offset, "names and strings take straight double quotes"
	case strings.Contains(cause, "after ") && !strings.HasSuffix(cause, "object key") && strings.ContainsAny(rest[:1], `"{[`):
		return offset, "a comma is missing before this"
	}
	return offset, cause
}

func checkVersion(text string) *Error {
	c := cursor{text: text}
	if !c.enterField("version") {
		return nil
	}
	offset := c.pos
	if version, _ := strconv.ParseFloat(c.raw(), 64); version <= ScenarioVersion {
		return nil
	}
	return (&Error{
		Code: Unsupported, Path: "version",
		Message: fmt.Sprintf("scenario version %s is newer than this release, which reads version %d",
			textutil.Excerpt(text[offset:c.pos]), ScenarioVersion),
	}).at(text, offset)
}

// Locate points an error that has a Path but no Line into the request's JSON:
// at the field, or else at the nearest part of the path that the request has.
func (e *Error) Locate(request []byte) {
	text := strings.TrimPrefix(string(request), textutil.ByteOrderMark)
	if e.Line > 0 || e.Path == "" || !json.Valid([]byte(text)) {
		return
	}
	c, found := cursor{text: text}, -1
	for step := range strings.FieldsFuncSeq(e.Path, func(r rune) bool { return r == '.' || r == '[' }) {
		index, err := strconv.Atoi(strings.TrimSuffix(step, "]"))
		if err == nil && !c.enterElement(index) || err != nil && !c.enterField(step) {
			break
		}
		found = c.pos
	}
	if found >= 0 {
		*e = *e.at(text, found)
	}
}

func (e Error) at(text string, offset int) *Error {
	e.Source = InRequest
	e.Line, e.Column = textutil.Position(text, offset)
	return &e
}
