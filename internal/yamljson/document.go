// Package yamljson turns a request in YAML into JSON, so that one decoder checks
// both, and leads the places of errors back into the YAML.
//
// It takes only the syntax tree from its library, because the converters of
// sigs.k8s.io/yaml and goccy/go-yaml read the names 007 and 1.10 as 7 and 1.1.
package yamljson

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/planfront/planfront/core/api"
)

// Document is a request in both forms.
type Document struct {
	YAML, JSON string
	// nodes holds the origin of each line of the JSON.
	nodes []*yaml.Node
}

// Recognize reports whether a text starts by setting a request's field.
func Recognize(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' && line[0] != '%' && !strings.HasPrefix(line, "---") {
			name, _, isField := strings.Cut(line, ":")
			return isField && requestShape().fields[strings.ToLower(name)] != nil
		}
	}
	return false
}

// Convert reads the request of any operation. Its errors point into the text.
func Convert(text string) (*Document, *api.Error) {
	root, err := parse(text)
	if err != nil {
		return nil, err
	}
	w := &writer{source: text}
	if err := w.value(root, requestShape(), 0); err != nil {
		return nil, err
	}
	return &Document{YAML: text, JSON: w.json.String(), nodes: w.nodes}, nil
}

// Place returns an error in the JSON as one in the YAML.
func (d *Document) Place(cause api.Error) *api.Error {
	if cause.Source == api.InRequest && cause.Line > 0 && cause.Line <= len(d.nodes) {
		cause.Line, cause.Column = d.nodes[cause.Line-1].Line, d.nodes[cause.Line-1].Column
	}
	return &cause
}

// PlaceInString does the same for an error in text, which is the string at the
// error's Path. It returns nil unless the YAML has the faulty line as it is.
func (d *Document) PlaceInString(cause api.Error, text string) *api.Error {
	field, own := api.Error{Path: cause.Path}, lines(text)
	field.Locate([]byte(d.JSON))
	if field.Line == 0 || cause.Line == 0 || cause.Line > len(own) {
		return nil
	}
	n, source, faulty := d.nodes[field.Line-1], lines(d.YAML), own[cause.Line-1]
	line, shift := n.Line, n.Column-1
	if n.Style&yaml.LiteralStyle != 0 {
		line, shift = line+cause.Line, 0
	} else if cause.Line > 1 {
		return nil
	}
	if line > len(source) || faulty == "" {
		return nil
	}
	characters := []rune(source[line-1])
	before, _, found := strings.Cut(string(characters[min(shift, len(characters)):]), faulty)
	if !found {
		return nil
	}
	cause.Source, cause.Line, cause.Column = api.InRequest, line, cause.Column+shift+utf8.RuneCountInString(before)
	return &cause
}
