package yamljson

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/public/examples"
)

// readYAML returns a text's scenario, or the error as the user sees it.
func readYAML(text string) (api.Scenario, *api.Error) {
	document, fault := Convert(text)
	if fault != nil {
		return api.Scenario{}, fault
	}
	scenario, err := api.DecodeScenario([]byte(document.JSON))
	if cause, ok := errors.AsType[*api.Error](err); ok {
		return scenario, document.Place(*cause)
	}
	return scenario, nil
}

func TestYAMLOfEachExampleGivesTheExample(t *testing.T) {
	all, err := examples.All()
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range all {
		var tree map[string]any
		data, _ := json.Marshal(want)
		if err := json.Unmarshal(data, &tree); err != nil {
			t.Fatal(err)
		}
		block, _ := yaml.Marshal(tree)
		for _, text := range []string{string(block), string(data), "\uFEFF" + strings.ReplaceAll(string(block), "\n", "\r\n")} {
			got, err := readYAML(text)
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Errorf("%s: %v (-want +got):\n%s", want.Title, err, diff)
			}
		}
	}
}

func TestYAMLValuesAreTypedByTheirField(t *testing.T) {
	for text, asJSON := range map[string]string{
		"sites: [{name: no}, {name: 007}, {name: 1e6}, {name: 2025-01-31}, {name: 1.10}, {name: true}]": `{"sites":
			[{"name": "no"}, {"name": "007"}, {"name": "1e6"}, {"name": "2025-01-31"}, {"name": "1.10"}, {"name": "true"}]}`,
		"tables: [{name: t, columns: [{name: c, not_null: Yes, min: 2025-01-31, histogram: [007, 1.50, NO]}]}]": `{"tables":
			[{"name": "t", "columns": [{"name": "c", "not_null": true, "min": "2025-01-31", "histogram": ["007", "1.50", "NO"]}]}]}`,
		"max: {latency: .5, work: +2., network: 1_000_000, money: '0.25', rows: 1e6}": `{"max":
			{"latency": 0.5, "work": 2, "network": 1e6, "money": 0.25, "rows": 1e6}}`,
		"search: {seed: -9007199254740993, reducers: off}": `{"search": {"seed": -9007199254740993, "reducers": false}}`,
		"default_link:\n# mbps: 5\nclient: eu":             `{"client": "eu"}`,
		"---\ndefault_link: null\n---\n":                   `{"default_link": null}`,
		"sql: >\n  select 1\n  from t -- last":             `{"sql": "select 1 from t -- last"}`,
		"sites:\n- &big {name: a, speed: 4, memory_mb: 9}\n- {<<: *big, name: b, speed: 2}": `{"sites":
			[{"name": "a", "speed": 4, "memory_mb": 9}, {"name": "b", "speed": 2, "memory_mb": 9}]}`,
	} {
		want, err := api.DecodeScenario([]byte(asJSON))
		got, failure := readYAML(text)
		if diff := cmp.Diff(want, got); err != nil || failure != nil || diff != "" {
			t.Errorf("%s: %v, %v (-want +got):\n%s", text, err, failure, diff)
		}
	}
}

func TestYAMLErrorsPointIntoTheYAML(t *testing.T) {
	const caret = "‸"
	for text, message := range map[string]string{
		"sql: x\n\n‸tabels: []":                              `did you mean "tables"`,
		"tables:\n  - name: é\n    rows: ‸many":              "expected a number",
		"tables:\n  - {name: é, rows: ‸010}":                 "leading zeros",
		"tables:\n  - {name: t, rows: ‸.inf}":                "expected a number",
		"tables:\n  - ‸rows: 5":                              `"name" is missing`,
		"client: a\n‸client: b":                              "given twice",
		"version: ‸2\nlater: x":                              "newer",
		"stages: ‸maybe":                                     "true or false",
		"sites:\n‸\t- name: a":                               "not tabs",
		"sql: x\nsites:\n  - name: a\n   ‸speed: 2\nmax: 1":  "indentation",
		"client: a\n‸title: Shop: revenue\nsql: x":           "in quotes",
		"client: a\n‸title: 'Shop\nsql: x":                   "end of stream",
		"client: a\n‸title: *none\nsql: x":                   "unknown anchor",
		"client: a\n‸title: M\xfcller\nsql: x":               "UTF-8",
		"client: a\n---\n‸client: b":                         "second document",
		"title:‸\u00a0a\nsql: x":                             "no-break space",
		"‸```yaml\nsql: x\n```":                              "Markdown",
		"‸%YAML 1.2\n---\nsql: x":                            "remove the line",
		"‸select 1":                                          "name: value",
		"title: ‸!important thing":                           "in quotes",
		"max: {rows: 1,‸000}":                                "a comma ends a value",
		"sql: ‸>\n  select * from t -- all\n  where a = 1":   `start the text with "|"`,
		"queries:\n- select 1\n- ‸select 2 -- two\n  from t": "comment would hide",
		"sites: &a [‸*a]":                                    "refers to itself",
		"max: &a {<<: ‸*a}":                                  "refers to itself",
	} {
		before, _, _ := strings.Cut(text, caret)
		above := lines(before)
		line, column := len(above), len([]rune(above[len(above)-1]))+1
		_, err := readYAML(strings.Replace(text, caret, "", 1))
		if err == nil || err.Line != line || err.Column != column || !strings.Contains(err.Message, message) {
			t.Errorf("%q gives %v, want %q at %d:%d", text, err, message, line, column)
		}
	}
}

func TestYAMLAliasesCannotExhaustMemory(t *testing.T) {
	for first, next := range map[string]string{"[x]": "[%s]", "{}": "{<<: [%s]}", strings.Repeat("x", 100_000): "[%s]"} {
		levels := []string{"a0: &a0 " + first}
		for level := range 20 {
			aliases := strings.Repeat(fmt.Sprintf("*a%d, ", level), 9)
			levels = append(levels, fmt.Sprintf("a%d: &a%[1]d ", level+1)+fmt.Sprintf(next, aliases))
		}
		if _, err := readYAML(strings.Join(levels, "\n")); err == nil || err.Code != api.LimitExceeded {
			t.Errorf("%.10s gives %v", first, err)
		}
	}
}

func TestNoFieldIsTextInOneRequestAndANumberInAnother(t *testing.T) {
	var check func(path string, s *shape)
	check = func(path string, s *shape) {
		if s.text && (s.number || s.boolean) {
			t.Errorf("YAML cannot tell the type of %s", path)
		}
		for name, field := range s.fields {
			check(path+"."+name, field)
		}
	}
	check("", requestShape())
}

func FuzzYAML(f *testing.F) {
	f.Add("sql: |\n  select 1\nsites:\n- &a {name: no, speed: 1e3}\n- {<<: [*a], name: 007}\ndefault_link: ~\n")
	f.Fuzz(func(t *testing.T, text string) {
		if read, err := Convert(text); err == nil && !json.Valid([]byte(read.JSON)) {
			t.Errorf("%q became %q", text, read.JSON)
		}
		_, _ = readYAML(text) // it must not panic
	})
}
