package http_test

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/internal/httpapi"
)

// Each response must also fit the OpenAPI document that the host serves.
func TestExchanges(t *testing.T) {
	good := goodExchanges(t)
	onBothHosts(t, token, func(t *testing.T, h *host) {
		document := compilerOf(t, h, "/v1/openapi.json")
		for _, e := range append(badExchanges(t, h.limits), good...) {
			got := h.call(t, e.request)
			if err := e.judge(got); err != nil {
				t.Error(err)
			} else if e.method == "" && e.path == "" && got.header.Get("Content-Type") == "application/json" {
				at := "#/paths/~1v1~1optimize/post/responses/" + strconv.Itoa(got.status) + "/content/application~1json/schema"
				if err := validate(t, document, at, got.body); err != nil {
					t.Errorf("%s: %v", e.name, err)
				}
			}
		}
	})
}

func TestBodyAtTheLimit(t *testing.T) {
	onBothHosts(t, "", func(t *testing.T, h *host) {
		body := strings.Repeat(" ", h.limits.BodyBytes-len(smallQuery)) + smallQuery
		check(t, sameAsCLI(t, smallQuery)(h.call(t, request{body: body, chunked: true})))
	})
}

func TestHealthStatesTheLimits(t *testing.T) {
	onBothHosts(t, "", func(t *testing.T, h *host) {
		var health httpapi.Health
		check(t, json.Unmarshal([]byte(h.get(t, "/v1/health").body), &health))
		if health.Limits != h.limits {
			t.Errorf("got %+v, want %+v", health.Limits, h.limits)
		}
	})
}

func TestPictureShowsTheChosenPlan(t *testing.T) {
	h := startServe(t, token)
	for name, scenario := range examples(t) {
		var result api.Result
		check(t, json.Unmarshal([]byte(h.call(t, authorized(request{body: scenario})).body), &result))
		last := len(result.Plans)
		got := h.call(t, authorized(request{path: "/v1/optimize?plan=" + strconv.Itoa(last), body: scenario}, "Accept", "image/svg+xml"))
		if got.status != http.StatusOK || got.body != draw.ResultSVG(&result, last-1) {
			t.Errorf("%s: status %d, and not the picture of plan %d", name, got.status, last)
		}
	}
}

func TestScenarioSchemaAgreesWithTheServer(t *testing.T) {
	h := startServe(t, "")
	schema := compilerOf(t, h, "/v1/scenario.schema.json")
	valid := map[string]bool{
		`{"sql": "select 1", "default_link": null}`:                                                        true,
		`{"sql": "select 1", "default_link": {"mbps": 100}}`:                                               true,
		`{"sql": "select 1", "tables": [{"name": "a", "columns": [{"name": "x", "min": 1, "max": "9"}]}]}`: true,
		`{}`:                               false,
		`{"sql": 1}`:                       false,
		`{"sql": "select 1", "sitse": []}`: false,
		`{"sql": "select 1", "objectives": ["speed"]}`:      false,
		`{"sql": "select 1", "search": {"method": "best"}}`: false,
	}
	for _, scenario := range examples(t) {
		valid[scenario] = true
	}
	for scenario, want := range valid {
		err, status := validate(t, schema, "", scenario), h.call(t, request{body: scenario}).status
		if (err == nil) != want || (status == http.StatusOK) != want {
			t.Errorf("%.100s: status %d, and the schema says %v", scenario, status, err)
		}
	}
}

const resource = "urn:planfront:document"

func compilerOf(t *testing.T, h *host, path string) *jsonschema.Compiler {
	compiler := jsonschema.NewCompiler()
	check(t, compiler.AddResource(resource, must(jsonschema.UnmarshalJSON(strings.NewReader(h.get(t, path).body)))(t)))
	return compiler
}

func validate(t *testing.T, document *jsonschema.Compiler, at, text string) error {
	schema := must(document.Compile(resource + at))(t)
	return schema.Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(text)))(t))
}
