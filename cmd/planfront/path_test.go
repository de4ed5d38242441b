package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestDocumentsAreReadInTheEncodingTheyDeclare(t *testing.T) {
	for _, c := range []struct{ encoding, bytes, want string }{
		{"ISO-8859-1", "caf\xe9", "café"},
		{"windows-1252", "\x80 5", "€ 5"},
		{"Shift_JIS", "\x93\xfa\x96\x7b", "日本"},
		{"ISO-8859-1", "café", "café"},
		{"UTF-8", "caf\xe9", "caf\xe9"},
	} {
		for _, declaration := range []string{`<?xml version="1.0" encoding="%s"?>`, `<?xml version='1.1' encoding = '%s' ?>`} {
			document := &file{text: fmt.Sprintf(declaration, c.encoding) + "<a>" + c.bytes + "</a>"}
			if err := decodeAsDeclared(document); err != nil || !strings.HasSuffix(document.text, "<a>"+c.want+"</a>") {
				t.Errorf("%s: got %q, %v", c.encoding, document.text, err)
			}
		}
	}
	err := decodeAsDeclared(&file{text: `<?xml version="1.0" encoding="x-home"?><a>` + "\xe9</a>"})
	if err == nil || !strings.Contains(err.Error(), `"x-home"`) {
		t.Errorf("got %v, want the encoding's name", err)
	}
}
