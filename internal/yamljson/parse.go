package yamljson

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/planfront/planfront/core/api"
)

// largestText is small, as the parser's tree can take a hundred times the text's memory.
const largestText = 8 << 20

func parse(text string) (*yaml.Node, *api.Error) {
	if len(text) > largestText {
		return nil, &api.Error{Code: api.LimitExceeded, Message: fmt.Sprintf("YAML is read up to %d MiB; write a larger request as JSON", largestText>>20)}
	}
	documents, err := parseAll(text)
	switch before, _, pasted := strings.Cut(text, ":\u00a0"); {
	case pasted && (err != nil || len(documents) > 0 && documents[0].Kind == yaml.ScalarNode):
		above := lines(before)
		at := &yaml.Node{Line: len(above), Column: utf8.RuneCountInString(above[len(above)-1]) + 2}
		return nil, faultAt(at, api.SyntaxError, "malformed YAML: a no-break space follows this colon; type a plain space in its place")
	case err != nil:
		return nil, syntaxError(text, err)
	case len(documents) == 0:
		return nil, &api.Error{Code: api.SyntaxError, Message: "the file is empty"}
	case len(documents) > 1:
		return nil, faultAt(documents[1], api.SyntaxError, "a second document starts here; a file holds one")
	case documents[0].Kind != yaml.MappingNode:
		return nil, faultAt(documents[0], api.SyntaxError, `expected fields, each written as "name: value"`)
	}
	return documents[0], nil
}

// parseAll leaves out the empty ones, such as follows a closing "---".
func parseAll(text string) (roots []*yaml.Node, err error) {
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

// syntaxError points at the first line by which the text fails in this way.
// The parser names no column, and often the line where the enclosing block began.
func syntaxError(text string, err error) *api.Error {
	source := lines(text)
	at := sort.Search(len(source)-1, func(last int) bool {
		_, early := parseAll(strings.Join(source[:last+1], "\n") + "\n")
		return early != nil && early.Error() == err.Error()
	})
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(cause, "line ") {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	indent := len(source[at]) - len(strings.TrimLeft(source[at], " "))
	return faultAt(&yaml.Node{Line: at + 1, Column: indent + 1}, api.SyntaxError, "malformed YAML: "+explain(cause, source[at][indent:]))
}

// explain names the usual slips, given the parser's cause and the line at fault.
func explain(cause, line string) string {
	switch {
	case strings.Contains(cause, "UTF-8"), strings.Contains(cause, "control characters"):
		return "this is not UTF-8 text, or it holds a control character; save the file as plain UTF-8"
	case strings.HasPrefix(line, "\t"):
		return "indent with spaces, not tabs"
	case strings.HasPrefix(line, "```"):
		return "remove the Markdown fence around the text"
	case strings.HasPrefix(line, "%YAML"):
		return "remove the line that names a version of YAML"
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

// lines cuts text where api.Error's Line counts a new line.
func lines(text string) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
}
