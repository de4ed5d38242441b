package api

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/internal/base/textutil"
)

// Request is the input of any operation.
type Request interface {
	Scenario | AllocateRequest | WorkloadRequest | SkylineRequest | PathRequest
}

// DecodeScenario is Decode for a scenario.
func DecodeScenario(data []byte) (Scenario, error) { return Decode[Scenario](data) }

// Decode reads a request's JSON strictly. Malformed text, an unknown, repeated
// or missing field, a value of the wrong type and a newer version each give an
// *Error with a line and a column. Ranges and names are checked later, by the
// operation that uses the request.
func Decode[T Request](data []byte) (T, error) {
	var request, none T
	text := strings.TrimPrefix(string(data), textutil.ByteOrderMark)
	if err := checkSyntax(text); err != nil {
		return none, err
	}
	// A newer format may have new fields, so its version is the cause to name.
	if err := checkVersion(text); err != nil {
		return none, err
	}
	if err := newDecoder(text).value(reflect.ValueOf(&request).Elem()); err != nil {
		return none, err
	}
	return request, nil
}

func checkVersion(text string) *Error {
	c := cursor{text: text}
	if !c.enter("version") {
		return nil
	}
	offset := c.pos
	written := c.raw()
	if version, _ := strconv.ParseFloat(written, 64); version <= ScenarioVersion {
		return nil
	}
	return Error{
		Code: Unsupported, Path: "version",
		Message: fmt.Sprintf("scenario version %s is newer than this release, which reads version %d",
			textutil.Excerpt(written), ScenarioVersion),
	}.at(text, offset)
}

// Locate points an error that has a Path but no Line into the request's JSON:
// at the field, or else at the nearest part of the path that the request has.
func (e *Error) Locate(request []byte) {
	text := strings.TrimPrefix(string(request), textutil.ByteOrderMark)
	if e.Line > 0 || e.Path == "" || !json.Valid([]byte(text)) {
		return
	}
	c, found := cursor{text: text}, -1
	for segment := range strings.FieldsFuncSeq(e.Path, func(r rune) bool { return r == '.' || r == '[' }) {
		if !c.enter(strings.TrimSuffix(segment, "]")) {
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
