package api_test

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/planfront/planfront/core/api"
)

// everyField is a scenario that sets each field of the format.
const everyField = `{
  "version": 1, "title": "A \"shop\" \u00e9\ud83d\ude00", "description": "back\\slash, ] }",
  "sql": "select 1\n", "schema": "create table t ()", "infer_tables": true,
  "tables": [{
    "name": "t", "rows": 1.5e6, "sites": ["eu"], "primary_key": ["a"], "indexes": [["a", "b"], ["b"]], "csv": "a\n1\n",
    "fragments": [{"name": "low", "where": "a < 5", "sites": [], "rows": 1}], "stay_in": ["eu"],
    "columns": [{
      "name": "a", "stay_in": ["eu"], "type": "int", "not_null": true, "width": 4, "distinct": 0, "null_fraction": 0, "min": -1.50, "max": "9",
      "common_values": [{"value": true, "fraction": 0.5}], "histogram": [1, "2", 12345678901234567890]
    }]
  }],
  "sites": [{"name": "eu", "speed": 2, "memory_mb": 64, "disk_mb_per_s": 100, "usd_per_hour": 0}],
  "links": [{"from": "eu", "to": "us", "forbidden": true, "mbps": 100, "latency_ms": 40, "usd_per_gb": 0.02}],
  "default_link": {"mbps": 10}, "client": "eu",
  "known_rows": [{"tables": ["t"], "rows": 0}], "objectives": ["latency", "rows"],
  "max": {"latency": 2, "work": 3, "network": 0, "money": 0.5, "rows": 9}, "stages": true,
  "search": {"method": "exact", "read_only": true, "bound": 1.5, "budget": 1000, "reducers": false, "seed": 9007199254740993}
}`

func decode(t *testing.T, text string) api.Scenario {
	t.Helper()
	scenario, err := api.DecodeScenario([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return scenario
}

// agreesWithStandardLibrary checks that whatever is accepted means what it does
// to encoding/json, and that whatever is refused has a place.
func agreesWithStandardLibrary(t *testing.T, text string) (accepted bool) {
	t.Helper()
	got, err := api.DecodeScenario([]byte(text))
	if err != nil {
		if fault, ok := errors.AsType[*api.Error](err); !ok || fault.Line < 1 || fault.Column < 1 || !utf8.ValidString(fault.Message) {
			t.Fatalf("%q gives %#v", text, err)
		}
		return false
	}
	var want api.Scenario
	if err := json.Unmarshal([]byte(text), &want); err != nil {
		// Only here is 1e3 or 1.0 a whole number.
		if _, ok := errors.AsType[*json.UnmarshalTypeError](err); !ok {
			t.Fatalf("%q is accepted, but encoding/json says: %v", text, err)
		}
	} else if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%q (-encoding/json +got):\n%s", text, diff)
	}
	return true
}

func TestDecodeAgreesWithStandardLibrary(t *testing.T) {
	if !agreesWithStandardLibrary(t, everyField) {
		t.Fatal("the scenario is refused")
	}
	random := rand.New(rand.NewPCG(1, 2))
	insertions := []string{"", "", `"`, ",", ":", "{", "}", "[", "]", `\`, "0", "-", "e9", " ", "\n", "null", "é", "\xff"}
	accepted := 0
	for range 3000 {
		at := random.IntN(len(everyField))
		rest := everyField[min(at+random.IntN(4), len(everyField)):]
		if agreesWithStandardLibrary(t, everyField[:at]+insertions[random.IntN(len(insertions))]+rest) {
			accepted++
		}
	}
	if accepted < 100 {
		t.Errorf("only %d changed scenarios were accepted and compared", accepted)
	}
}

func TestScenarioSurvivesSaving(t *testing.T) {
	for _, text := range []string{everyField, `{"sql": "", "default_link": null}`, `{"sql": "x"}`} {
		want := decode(t, text)
		saved, err := json.Marshal(want)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, decode(t, string(saved))); diff != "" {
			t.Errorf("%s:\n%s", saved, diff)
		}
	}
}

func TestDecodeAccepts(t *testing.T) {
	for text, want := range map[string]api.Scenario{
		`{}`:                                  {},
		"\uFEFF{\r\n\t\"sql\": \"x\"}\r\n":    {SQL: "x"},
		`{"tables": null, "client": null}`:    {},
		`{"default_link": null}`:              {DefaultLink: api.DefaultLink{Unconnected: true}},
		`{"search": {"budget": 1e9}}`:         {Search: api.Search{Budget: 1e9}},
		`{"\u0073ql": "x", "version": 1.0}`:   {SQL: "x", Version: 1},
		`{"$schema": "scenario.schema.json"}`: {JSONSchema: "scenario.schema.json"},
	} {
		if diff := cmp.Diff(want, decode(t, text)); diff != "" {
			t.Errorf("%s:\n%s", text, diff)
		}
	}
}

// caret marks, in a test's text, where the error must point.
const caret = "‸"

func TestDecodeRefuses(t *testing.T) {
	for _, c := range []struct {
		text          string
		code          api.Code
		path, message string
	}{
		{"‸ \n", api.InvalidJSON, "", "the JSON is empty"},
		{"{\"sql\": \"x\"‸,\n}", api.InvalidJSON, "", "remove the comma"},
		{"{\"sql\": \"x\"\n ‸\"client\": \"eu\"}", api.InvalidJSON, "", "a comma is missing"},
		{`{"sites": [{"name": "a"} ‸{"name": "b"}]}`, api.InvalidJSON, "", "a comma is missing"},
		{`{"sql" ‸"x"}`, api.InvalidJSON, "", "a colon is missing"},
		{"{\"sql\": \"select‸\n1\"}", api.InvalidJSON, "", "cannot hold a line break"},
		{`{"sql": "a ~ '\‸d'"}`, api.InvalidJSON, "", `write a backslash as \\`},
		{"{\n‸// mine\n}", api.InvalidJSON, "", "JSON has no comments"},
		{`{‸'sql': 'x'}`, api.InvalidJSON, "", "straight double quotes"},
		{`{‸“sql”: 1}`, api.InvalidJSON, "", "straight double quotes"},
		{`{‸sql: "x"}`, api.InvalidJSON, "", "straight double quotes"},
		{`{"infer_tables": ‸True}`, api.InvalidJSON, "", "true, false and null in lower case"},
		{`{"tables": [{"rows": 1,‸500,000}]}`, api.InvalidJSON, "", "without separators"},
		{`{"tables": [{"rows": ‸NaN}]}`, api.InvalidJSON, "", "write a finite number"},
		{`{"tables": [{"rows": -‸Infinity}]}`, api.InvalidJSON, "", "write a finite number"},
		{`{"tables": [{"rows": 1‸_500}]}`, api.InvalidJSON, "", "without separators"},
		{"{\"sql\":‸\u00A0\"x\"}", api.InvalidJSON, "", `unexpected character '\u00a0'`},
		{"{\"sites\": [{\"name\": \"é\"}‸\n\n", api.InvalidJSON, "", "the text ends before"},
		{`{} ‸{}`, api.InvalidJSON, "", "more text follows"},
		{"{\"sql\": \"caf‸\xe9\"}", api.InvalidJSON, "", "not UTF-8"},
		{"‸-- mine\nselect 1", api.InvalidJSON, "", "must start with {"},
		{`{"sql": "a", ‸"sql": "b"}`, api.InvalidJSON, "sql", "given twice"},

		{`{‸"tabels": []}`, api.UnknownField, "tabels", `did you mean "tables"?`},
		{`{‸"SQL": ""}`, api.UnknownField, "SQL", `did you mean "sql"?`},
		{`{"tables": [{"name": "t"}, {"name": "u", ‸"site": "eu"}]}`, api.UnknownField, "tables[1].site", `did you mean "sites"?`},
		{`{"links": [{‸"bandwidth": 1}]}`, api.UnknownField, "links[0].bandwidth", "the fields here are from, to, forbidden, mbps, latency_ms, usd_per_gb"},
		{`{"default_link": {‸"Unconnected": true}}`, api.UnknownField, "default_link.Unconnected", "unknown field"},

		{`‸[]`, api.InvalidValue, "", "expected an object in { }, found a list"},
		{`‸null`, api.InvalidValue, "", "found null"},
		{`{"tables": [‸{"rows": 1}]}`, api.InvalidValue, "tables[0].name", `"name" is missing`},
		{`{"known_rows": [‸{"tables": ["a"]}]}`, api.InvalidValue, "known_rows[0].rows", `"rows" is missing`},
		{`{"tables": [{"name": ‸null}]}`, api.InvalidValue, "tables[0].name", "expected a string, found null"},
		{`{"tables": [{"name": "t", "rows": ‸"1,500"}]}`, api.InvalidValue, "tables[0].rows", `expected a number, found "1,500"`},
		{`{"tables": [{"name": "t", "rows": ‸"1500"}]}`, api.InvalidValue, "tables[0].rows", "remove the quotes"},
		{`{"tables": [{"name": "t", "sites": ‸"eu"}]}`, api.InvalidValue, "tables[0].sites", "expected a list"},
		{`{"tables": [{"name": "t", "rows": ‸1e999}]}`, api.InvalidValue, "tables[0].rows", "too large"},
		{`{"sites": [‸"eu"]}`, api.InvalidValue, "sites[0]", "expected an object"},
		{`{"search": {"seed": ‸1.5}}`, api.InvalidValue, "search.seed", "expected a whole number"},
		{`{"search": {"budget": ‸1e30}}`, api.InvalidValue, "search.budget", "too large"},
		{`{"sql": ‸` + strings.Repeat("[", 9000) + strings.Repeat("]", 9000) + `}`, api.InvalidValue, "sql", "found a list"},
		{strings.Repeat(`{"a":`, 10000) + "‸" + strings.Repeat("[", 1e6), api.InvalidJSON, "", "nest too deeply"},

		{`{"shards": [], "version": ‸2}`, api.Unsupported, "version", "version 2 is newer"},
	} {
		before, after, _ := strings.Cut(c.text, caret)
		_, err := api.DecodeScenario([]byte(before + after))
		got, ok := errors.AsType[*api.Error](err)
		if !ok || got.Code != c.code || got.Path != c.path || !strings.Contains(got.Message, c.message) || !pointsAfter(got, before) {
			t.Errorf("%.80s\n got %#v\nwant %s at %q: %s", c.text, err, c.code, c.path, c.message)
		}
	}
}

func pointsAfter(err *api.Error, before string) bool {
	lines := strings.Split(before, "\n")
	return err.Source == api.InRequest && err.Line == len(lines) && err.Column == utf8.RuneCountInString(lines[len(lines)-1])+1
}

func TestLocate(t *testing.T) {
	for path, text := range map[string]string{
		"client":                  `{"title": "client", "client": ‸"eu"}`,
		"tables[1].rows":          "{\"tables\": [{\"rows\": 1},\n {\"name\": \"é]\", \"rows\": ‸-1}]}",
		"tables[0].indexes[1][0]": `{"tables": [{"indexes": [["a"], [‸"b"]]}]}`,
		"tables[0].rows":          `{"tables": [‸{"name": "t"}]}`,
		"tables[3]":               `{"tables": ‸[]}`,
	} {
		before, after, _ := strings.Cut(text, caret)
		err := &api.Error{Path: path}
		if err.Locate([]byte(before + after)); !pointsAfter(err, before) {
			t.Errorf("%s in %s: got %d:%d", path, text, err.Line, err.Column)
		}
	}
}

func TestLocateLeavesAlone(t *testing.T) {
	for text, want := range map[string]api.Error{
		`{"sql": "x"}`: {Path: "sql", Source: api.InSQL, Line: 7, Column: 3},
		`{}`:           {Path: "sql"},
		`{"sql": `:     {Path: "sql"},
	} {
		got := want
		if got.Locate([]byte(text)); got != want {
			t.Errorf("in %s: got %+v, want %+v", text, got, want)
		}
	}
}

func TestLimitsOrDefault(t *testing.T) {
	want := api.DefaultLimits()
	want.Sites = 3
	if got := (api.Limits{Sites: 3}).OrDefault(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
