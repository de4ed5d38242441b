package yamljson

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/planfront/planfront/core/api"
)

// Aliases can nest without end, and multiply a file at each level.
const (
	deepest         = 50
	mostNodes       = 2_000_000
	largestExpanded = 8 * largestText
)

// writer writes YAML as JSON, with each name and value on a line of its own.
type writer struct {
	source  string
	json    strings.Builder
	nodes   []*yaml.Node
	visited int
}

func (w *writer) line(n *yaml.Node, text string) {
	if len(w.nodes) > 0 {
		w.json.WriteByte('\n')
	}
	w.json.WriteString(text)
	w.nodes = append(w.nodes, n)
}

// enter follows an alias, and keeps to the limits.
func (w *writer) enter(n *yaml.Node, depth int) (*yaml.Node, *api.Error) {
	w.visited++
	switch {
	case depth > deepest:
		return nil, faultAt(n, api.LimitExceeded, fmt.Sprintf("the YAML nests more than %d deep, or an alias refers to itself", deepest))
	case w.visited > mostNodes || w.json.Len() > largestExpanded:
		return nil, faultAt(n, api.LimitExceeded,
			fmt.Sprintf("with its aliases expanded, the YAML has more than %d values or %d MiB", mostNodes, largestExpanded>>20))
	case n.Kind == yaml.AliasNode:
		n = n.Alias
	}
	if !strings.HasPrefix(n.ShortTag(), "!!") || n.ShortTag() == "!!binary" {
		return nil, faultAt(n, api.Unsupported, "the tag "+n.ShortTag()+` is not read; put text that starts with "!" in quotes`)
	}
	return n, nil
}

func (w *writer) value(n *yaml.Node, want *shape, depth int) *api.Error {
	n, err := w.enter(n, depth)
	switch {
	case err != nil:
		return err
	case n.Kind == yaml.MappingNode:
		return w.object(n, want, depth)
	case n.Kind == yaml.ScalarNode:
		text, err := want.scalar(n)
		w.line(n, text)
		return err
	}
	w.line(n, "[")
	for i, element := range n.Content {
		if i > 0 {
			w.json.WriteByte(',')
		}
		if err := w.value(element, want, depth+1); err != nil {
			return err
		}
	}
	w.json.WriteByte(']')
	return nil
}

type member struct{ name, value *yaml.Node }

func (w *writer) object(n *yaml.Node, want *shape, depth int) *api.Error {
	members, err := w.members(n, depth)
	if err != nil {
		return err
	}
	// A field with nothing after it is not given. Only a written null takes the default link away.
	members = slices.DeleteFunc(members, func(m member) bool { return isBlank(m.value) && want.fields[m.name.Value] != nil })
	w.line(n, "{")
	for i, m := range members {
		if err := w.checkMember(n, m); err != nil {
			return err
		}
		if i > 0 {
			w.json.WriteByte(',')
		}
		w.line(m.name, jsonString(m.name.Value)+":")
		if err := w.value(m.value, want.field(m.name.Value), depth+1); err != nil {
			return err
		}
	}
	w.json.WriteByte('}')
	return nil
}

// members lists a mapping's own fields, and then those that "<<" adds to them.
func (w *writer) members(n *yaml.Node, depth int) ([]member, *api.Error) {
	var all []member
	var merged []*yaml.Node
	given := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		name, err := w.enter(pair[0], depth)
		switch {
		case err != nil:
			return nil, err
		case name.Kind != yaml.ScalarNode:
			return nil, faultAt(name, api.SyntaxError, "expected a field's name")
		case name.ShortTag() != "!!merge":
			all, given[name.Value] = append(all, member{name, pair[1]}), true
		case pair[1].Kind == yaml.SequenceNode:
			merged = append(merged, pair[1].Content...)
		default:
			merged = append(merged, pair[1])
		}
	}
	for _, other := range merged {
		members, err := w.merge(other, depth+1)
		if err != nil {
			return nil, err
		}
		for _, m := range members {
			if !given[m.name.Value] {
				all, given[m.name.Value] = append(all, m), true
			}
		}
	}
	return all, nil
}

func (w *writer) merge(n *yaml.Node, depth int) ([]member, *api.Error) {
	mapping, err := w.enter(n, depth)
	if err != nil {
		return nil, err
	}
	if mapping.Kind != yaml.MappingNode {
		return nil, faultAt(n, api.InvalidValue, `"<<" takes an alias of fields, or a list of such aliases`)
	}
	return w.members(mapping, depth)
}

// checkMember refuses valid YAML that does not say what its author meant.
func (w *writer) checkMember(parent *yaml.Node, m member) *api.Error {
	switch name := m.name.Value; {
	case parent.Style&yaml.FlowStyle != 0 && isBlank(m.value):
		return faultAt(m.name, api.SyntaxError, `inside { }, a comma ends a value and a space follows each colon; put text such as "numeric(10,2)" in quotes`)
	case name == "sql" || name == "schema" || name == "where" || name == "queries":
		texts := append([]*yaml.Node{m.value}, m.value.Content...)
		if i := slices.IndexFunc(texts, w.foldsIntoComment); i >= 0 {
			return faultAt(texts[i], api.InvalidValue, `YAML joins these lines, so a -- comment would hide the SQL after it; start the text with "|"`)
		}
	}
	return nil
}

func (w *writer) foldsIntoComment(n *yaml.Node) bool {
	if n.Style != 0 && n.Style != yaml.FoldedStyle {
		return false
	}
	for line := range strings.SplitSeq(n.Value, "\n") {
		if start := strings.Index(line, "--"); start >= 0 {
			w.visited += len(w.source) / 1000 // a search is work too
			if w.visited <= mostNodes && !strings.Contains(w.source, line[start:]) {
				return true
			}
		}
	}
	return false
}

func isBlank(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 }

func jsonString(text string) string {
	data, _ := json.Marshal(text) // a string always encodes
	return string(data)
}
