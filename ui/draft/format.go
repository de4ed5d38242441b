package draft

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// editorColumns is about what the page's editors show without scrolling.
const editorColumns = 56

// deepestIndent is that of a column's statistics. Their long lists stay on one line each.
const deepestIndent = 10

// Encode returns a scenario as compact JSON.
func Encode(s api.Scenario) []byte {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // drafts come from JSON, so they hold nothing that JSON cannot
	return bytes.TrimSpace(data.Bytes())
}

// Format returns a scenario as JSON for people.
func Format(s api.Scenario) string { return fit(Encode(s), "", "") + "\n" }

func formatSetup(s api.Scenario) string {
	const emptySQL = `"sql":""`
	data := bytes.Replace(Encode(s), []byte(emptySQL+","), nil, 1)
	return fit(bytes.Replace(data, []byte(emptySQL), nil, 1), "", "") + "\n"
}

// fit writes compact JSON after its label: on one line if that fits, or else
// with a line for each member.
func fit(value []byte, indent, label string) string {
	if value[0] != '{' && value[0] != '[' || len(value) == len("{}") || len(indent) >= deepestIndent {
		return indent + label + string(value)
	}
	opening, closing := string(value[:1]), string(value[len(value)-1:])
	var lines, inline []string
	decoder := json.NewDecoder(bytes.NewReader(value))
	for _, err := decoder.Token(); err == nil && decoder.More(); {
		memberLabel := ""
		if opening == "{" {
			name, _ := decoder.Token() // a field of api's, which needs no escaping
			memberLabel = `"` + name.(string) + `": `
		}
		var member json.RawMessage
		if err = decoder.Decode(&member); err == nil {
			line := fit(member, indent+"  ", memberLabel)
			lines, inline = append(lines, line), append(inline, strings.TrimSpace(line))
		}
	}
	if line := indent + label + opening + strings.Join(inline, ", ") + closing; len(line) <= editorColumns && !strings.Contains(line, "\n") {
		return line
	}
	return indent + label + opening + "\n" + strings.Join(lines, ",\n") + "\n" + indent + closing
}
