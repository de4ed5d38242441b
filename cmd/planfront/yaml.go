package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/planfront/planfront/core/api"
)

// largestYAML is far below largestFile, as the parser's tree can take a hundred times the text's memory.
const largestYAML = 8 << 20

// yamlSource is the text behind a file that was turned into JSON as it was
// read, so that commands know only one format.
type yamlSource struct {
	text string
	// nodes holds the origin of each line of the JSON.
	nodes []*yaml.Node
}

// isYAML goes by the extension, and without a telling one by a first line that sets a request's field.
func (f *file) isYAML() bool {
	switch strings.ToLower(filepath.Ext(f.name)) {
	case ".yaml", ".yml":
		return true
	case ".json", ".sql", ".csv", ".tsv", ".xml":
		return false
	}
	for line := range strings.Lines(f.text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && line[0] != '%' && !strings.HasPrefix(line, "---") {
			name, _, isField := strings.Cut(line, ":")
			return isField && requestShape().fields[strings.ToLower(name)] != nil
		}
	}
	return false
}

// fromYAML returns the file with JSON as its text.
func fromYAML(f *file) (*file, error) {
	root, err := parseYAML(f.text)
	if err == nil {
		w := &jsonWriter{source: f.text}
		if err = w.value(root, requestShape(), 0); err == nil {
			return &file{name: f.name, text: w.json.String(), yaml: &yamlSource{f.text, w.nodes}}, nil
		}
	}
	return nil, &diagnostic{cause: err, origin: f}
}

func parseYAML(text string) (*yaml.Node, *api.Error) {
	if len(text) > largestYAML {
		return nil, &api.Error{Code: api.LimitExceeded, Message: fmt.Sprintf("YAML is read up to %d MiB; write a larger request as JSON", largestYAML>>20)}
	}
	documents, err := yamlDocuments(text)
	switch before, _, pasted := strings.Cut(text, ":\u00a0"); {
	case pasted && (err != nil || len(documents) > 0 && documents[0].Kind == yaml.ScalarNode):
		above := lines(before)
		at := &yaml.Node{Line: len(above), Column: utf8.RuneCountInString(above[len(above)-1]) + 2}
		return nil, faultAt(at, api.SyntaxError, "malformed YAML: a no-break space follows this colon; type a plain space in its place")
	case err != nil:
		return nil, yamlSyntaxError(text, err)
	case len(documents) == 0:
		return nil, &api.Error{Code: api.SyntaxError, Message: "the file is empty"}
	case len(documents) > 1:
		return nil, faultAt(documents[1], api.SyntaxError, "a second document starts here; a file holds one")
	case documents[0].Kind != yaml.MappingNode:
		return nil, faultAt(documents[0], api.SyntaxError, `expected fields, each written as "name: value"`)
	}
	return documents[0], nil
}

// yamlDocuments leaves out the empty ones, such as follows a closing "---".
func yamlDocuments(text string) (roots []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, slices.DeleteFunc(document.Content, isBlank)...)
	}
}

// yamlSyntaxError points at the first line by which the text fails in this way.
// The parser names no column, and often the line where the enclosing block began.
func yamlSyntaxError(text string, err error) *api.Error {
	source := lines(text)
	at := sort.Search(len(source)-1, func(last int) bool {
		_, early := yamlDocuments(strings.Join(source[:last+1], "\n") + "\n")
		return early != nil && early.Error() == err.Error()
	})
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(cause, "line ") {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	indent := len(source[at]) - len(strings.TrimLeft(source[at], " "))
	return faultAt(&yaml.Node{Line: at + 1, Column: indent + 1}, api.SyntaxError, "malformed YAML: "+explainYAML(cause, source[at][indent:]))
}

// explainYAML names the usual slips, given the parser's cause and the line at fault.
func explainYAML(cause, line string) string {
	switch {
	case strings.Contains(cause, "UTF-8"), strings.Contains(cause, "control characters"):
		return "this is not UTF-8 text, or it holds a control character; save the file as plain UTF-8"
	case strings.HasPrefix(line, "\t"):
		return "indent with spaces, not tabs"
	case strings.HasPrefix(line, "```"):
		return "remove the Markdown fence around the text"
	case strings.HasPrefix(line, "//"), strings.HasPrefix(line, "-- "):
		return "a comment starts with #"
	case strings.Contains(cause, "mapping values are not allowed"):
		return `a ": " is out of place; check the indentation, or put the text that holds it in quotes`
	case strings.Contains(cause, "expected key"), strings.Contains(cause, "expected '-'"):
		return "this line does not fit the block above it; check its indentation, and that nothing follows a closing quote"
	}
	return cause
}

func faultAt(n *yaml.Node, code api.Code, message string) *api.Error {
	return &api.Error{Code: code, Message: message, Source: api.InRequest, Line: n.Line, Column: n.Column}
}

// place returns an error in the JSON as one in the YAML.
func (s *yamlSource) place(cause api.Error) *api.Error {
	if cause.Source == api.InRequest && cause.Line > 0 && cause.Line <= len(s.nodes) {
		cause.Line, cause.Column = s.nodes[cause.Line-1].Line, s.nodes[cause.Line-1].Column
	}
	return &cause
}

// inside returns the file that an error in one of a document's strings counts
// in: the YAML itself if that has the faulty line as it is, or else the string.
func (f *file) inside(cause *api.Error, text string) *file {
	field := api.Error{Path: cause.Path}
	field.Locate([]byte(f.text))
	if own := lines(text); f.yaml != nil && field.Line > 0 && cause.Line > 0 && cause.Line <= len(own) {
		n := f.yaml.nodes[field.Line-1]
		if line, shift, found := f.yaml.find(n, cause.Line, own[cause.Line-1]); found {
			cause.Source, cause.Line, cause.Column = api.InRequest, line, cause.Column+shift
			return &file{name: f.name, text: f.yaml.text}
		}
	}
	return &file{name: fmt.Sprintf("%s (%s)", f.name, cause.Path), text: text}
}

// find returns where the YAML has a line of a string, and the characters before it there.
func (s *yamlSource) find(n *yaml.Node, number int, content string) (line, shift int, found bool) {
	source := lines(s.text)
	line, shift = n.Line, n.Column-1
	if n.Style&yaml.LiteralStyle != 0 {
		line, shift = line+number, 0
	} else if number > 1 {
		return 0, 0, false
	}
	if line > len(source) || content == "" {
		return 0, 0, false
	}
	characters := []rune(source[line-1])
	before, _, found := strings.Cut(string(characters[min(shift, len(characters)):]), content)
	return line, shift + utf8.RuneCountInString(before), found
}
