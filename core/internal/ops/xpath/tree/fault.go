package tree

import (
	"encoding/xml"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/textutil"
)

func (r *reader) fault(code api.Code, offset int, format string, args ...any) error {
	line, column := textutil.Position(r.source, offset)
	return &api.Error{Code: code, Message: fmt.Sprintf(format, args...), Path: "xml", Source: api.InXML, Line: line, Column: column}
}

func (r *reader) malformed(format string, args ...any) error {
	return r.fault(api.SyntaxError, r.start, "malformed XML: "+format, args...)
}

func (r *reader) checkCharacters() error {
	if at := textutil.FirstNonText(r.source); at >= 0 {
		return r.fault(api.SyntaxError, at, textutil.NonText)
	}
	for at, c := range r.source {
		if c < ' ' && c != '\t' && c != '\n' || c == 0xFFFE || c == 0xFFFF {
			return r.fault(api.SyntaxError, at, "malformed XML: the character %U is not allowed", c)
		}
	}
	return nil
}

// checkSurrogates refuses a reference to half a character, which the tokenizer would replace in silence.
func (r *reader) checkSurrogates() error {
	raw := r.raw()
	if !strings.Contains(raw, "&#") || strings.HasPrefix(raw, "<!") || strings.HasPrefix(raw, "<?") {
		return nil
	}
	for at, name := range references(raw) {
		digits, base := strings.TrimPrefix(name, "#"), 10
		if hex, ok := strings.CutPrefix(name, "#x"); ok {
			digits, base = hex, 16
		}
		if code, err := strconv.ParseInt(digits, base, 32); err == nil && utf16.IsSurrogate(rune(code)) {
			return r.fault(api.SyntaxError, r.start+at, "malformed XML: &%s; is half of a UTF-16 pair; refer to the whole character", textutil.Excerpt(name))
		}
	}
	return nil
}

// explain turns the tokenizer's error into one with a column.
func (r *reader) explain(err error) error {
	at := int(r.decoder.InputOffset())
	message := strings.TrimPrefix(err.Error(), "xml: ")
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		message = syntax.Msg
	}
	if reference, ok := strings.CutPrefix(message, "invalid character entity "); ok {
		code, why := r.entities.refusal(reference)
		return r.fault(code, max(strings.LastIndexByte(r.source[:at], '&'), 0), "%s", why)
	}
	if strings.HasPrefix(message, "unexpected EOF") {
		return r.fault(api.SyntaxError, at, "malformed XML: the document ends inside %q, which starts on line %d", textutil.Excerpt(r.source[r.start:]), r.line)
	}
	const longest = 200
	return r.fault(api.SyntaxError, max(at-1, r.start), "malformed XML: %.*s", longest, message)
}
