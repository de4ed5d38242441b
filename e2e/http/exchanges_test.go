package http_test

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/httpapi"
)

const (
	token      = "open,sesame"
	smallQuery = `{"sql": "select * from a join b on a.id = b.id"}`
)

// exchange is a request with the response that it must get.
type exchange struct {
	name string
	request
	status int
	verify func(response) error
}

func (e exchange) judge(got response) error {
	if got.status != e.status {
		return fmt.Errorf("%s: got status %d, want %d: %.300s", e.name, got.status, e.status, got.body)
	}
	if origin := got.header.Get("Access-Control-Allow-Origin"); origin != "*" {
		return fmt.Errorf("%s: the allowed origin is %q", e.name, origin)
	}
	if err := e.verify(got); err != nil {
		return fmt.Errorf("%s: %w", e.name, err)
	}
	return nil
}

func authorized(r request, headers ...string) request {
	r.header = http.Header{"Authorization": {"Bearer " + token}}
	for pair := range slices.Chunk(headers, 2) {
		r.header.Set(pair[0], pair[1])
	}
	return r
}

// goodExchanges are for a host that requires the token.
func goodExchanges(t testing.TB) []exchange {
	scenarios := examples(t)
	scenarios["only SQL"] = smallQuery
	scenarios["saved on Windows"] = "\ufeff{\r\n\"sql\": \"select * from größe;\\r\\n\"\r\n}\r\n"
	scenarios["odd names"] = encode(t, api.Scenario{
		SQL:   `select * from "<img src=x onerror=alert(1)>" join "a'b""c" using (id)`,
		Sites: []api.Site{{Name: "</svg>\"\n&"}, {Name: "us"}},
	})
	// One comparison that went the other way in WebAssembly would change a whole run.
	genetic := spread(star(12), 12, 8, api.Search{Method: api.NSGA2, Population: 30, Generations: 20})
	for i := range genetic.Tables {
		genetic.Tables[i].Sites = []string{genetic.Sites[i%8].Name, genetic.Sites[(i+3)%8].Name}
	}
	scenarios["nsga2"] = encode(t, genetic)
	all := []exchange{
		{"dqpg", authorized(request{path: "/v1/dqpg", body: scenarios["nsga2"]}), http.StatusOK, sameAsCommand(t, "dqpg", scenarios["nsga2"])},
	}
	for _, name := range slices.Sorted(maps.Keys(scenarios)) {
		post := request{body: scenarios[name]}
		all = append(all,
			exchange{name, authorized(post), http.StatusOK, sameAsCLI(t, post.body)},
			exchange{name + " as SVG", authorized(post, "Accept", "text/html, image/svg+xml"), http.StatusOK, isPicture})
	}
	return append(all,
		exchange{"curl -d", authorized(request{body: smallQuery}, "Content-Type", "application/x-www-form-urlencoded"),
			http.StatusOK, sameAsCLI(t, smallQuery)},
		exchange{"chunked", authorized(request{body: smallQuery, chunked: true}), http.StatusOK, sameAsCLI(t, smallQuery)},
		exchange{"preflight", request{method: http.MethodOptions}, http.StatusNoContent,
			hasHeader("Access-Control-Allow-Headers", "Authorization, Content-Type")},
		exchange{"health", request{method: http.MethodGet, path: "/v1/health"}, http.StatusOK, isHealthy},
		exchange{"HEAD", request{method: http.MethodHead, path: "/v1/health"}, http.StatusOK, hasHeader("Content-Type", "application/json")},
	)
}

// badExchanges are for a host that requires the token.
func badExchanges(t testing.TB, limits httpapi.Limits) []exchange {
	asCLI := func(name, body string, status int) exchange {
		return exchange{name, authorized(request{body: body}), status, sameAsCLI(t, body)}
	}
	pastLimit := func(name string, limit int64, scenario api.Scenario) exchange {
		return exchange{"past " + name, authorized(request{body: encode(t, scenario)}), http.StatusUnprocessableEntity,
			fails(api.LimitExceeded, name, fmt.Sprint(limit))}
	}
	padded := smallQuery + strings.Repeat(" ", limits.BodyBytes+1-len(smallQuery))
	picture := func(plan string) request {
		return authorized(request{path: "/v1/optimize?plan=" + plan, body: smallQuery}, "Accept", "image/svg+xml")
	}
	return []exchange{
		asCLI("malformed JSON", "{\n\"sql\": \"select 1\" x", http.StatusBadRequest),
		asCLI("unknown field", `{"sql": "select 1", "sitse": []}`, http.StatusBadRequest),
		asCLI("limits in the request", `{"sql": "select 1", "limits": {"tables": 9999}}`, http.StatusBadRequest),
		asCLI("syntax error", `{"sql": "select *\nfrom where"}`, http.StatusUnprocessableEntity),
		asCLI("unknown column", `{"sql": "select nme from a", "schema": "create table a (name text)"}`, http.StatusUnprocessableEntity),
		asCLI("negative rows", `{"sql": "select 1", "tables": [{"name": "a", "rows": -1}]}`, http.StatusUnprocessableEntity),
		asCLI("budget spent", `{"sql": "select * from a, b, c where a.x = b.x and b.y = c.y", "search": {"method": "exact", "budget": 1}}`,
			http.StatusUnprocessableEntity),
		asCLI("impossible", `{"sql": "select * from a", "max": {"latency": 0}}`, http.StatusUnprocessableEntity),
		asCLI("unknown site", `{"sql": "select 1", "sites": [{"name": "eu"}], "client": "ue"}`, http.StatusUnprocessableEntity),
		{"no body", authorized(request{}), http.StatusBadRequest, fails(api.InvalidJSON)},
		{"no token", request{body: smallQuery}, http.StatusUnauthorized, hasHeader("Www-Authenticate", "Bearer")},
		{"wrong token", authorized(request{body: smallQuery}, "Authorization", "Bearer open"), http.StatusUnauthorized,
			fails(httpapi.Unauthorized, "token")},
		{"unknown route", authorized(request{path: "/v1/optimise", body: smallQuery}), http.StatusNotFound,
			fails(httpapi.NotFound, "/v1/optimize")},
		{"GET", request{method: http.MethodGet}, http.StatusMethodNotAllowed, fails(httpapi.MethodNotAllowed, "POST")},
		{"POST to health", request{path: "/v1/health"}, http.StatusMethodNotAllowed, hasHeader("Allow", "GET, HEAD, OPTIONS")},
		{"plan past the front", picture("999"), http.StatusUnprocessableEntity, fails(api.InvalidValue, "plan")},
		{"plan not a number", picture("best"), http.StatusUnprocessableEntity, fails(api.InvalidValue, "plan")},
		{"past body_bytes", authorized(request{body: padded}), http.StatusRequestEntityTooLarge, fails(httpapi.BodyTooLarge, "body_bytes")},
		{"past body_bytes, chunked", authorized(request{body: padded, chunked: true}), http.StatusRequestEntityTooLarge,
			fails(httpapi.BodyTooLarge, "body_bytes")},
		pastLimit("sql_bytes", int64(limits.SQLBytes), api.Scenario{SQL: "select 1" + strings.Repeat(" ", limits.SQLBytes)}),
		pastLimit("nesting", int64(limits.Nesting), api.Scenario{SQL: "select " + nest("abs(", "1", ")", limits.Nesting+1)}),
		pastLimit("tables", int64(limits.Tables), api.Scenario{SQL: "select 1 from " + list(limits.Tables+1, "t#", ", ")}),
		pastLimit("sites", int64(limits.Sites), api.Scenario{SQL: "select 1", Sites: sites(limits.Sites + 1)}),
		pastLimit("budget", limits.Budget, api.Scenario{SQL: "select 1", Search: api.Search{Budget: limits.Budget + 1}}),
	}
}

func encode(t testing.TB, scenario api.Scenario) string {
	return string(must(json.Marshal(scenario))(t))
}

// sameAsCLI requires the command line's result or error, with numbers within 1e-9.
func sameAsCLI(t testing.TB, scenario string) func(response) error {
	t.Helper()
	return sameAsCommand(t, "optimize", scenario)
}

func sameAsCommand(t testing.TB, operation, scenario string) func(response) error {
	t.Helper()
	command := exec.Command(cliPath(), operation, "--json", "-")
	command.Stdin = strings.NewReader(scenario)
	printed, exit := command.Output()
	var want any
	if err := json.Unmarshal(printed, &want); err != nil {
		t.Fatalf("the command line printed %.200q: %v", printed, errors.Join(exit, err))
	}
	return func(r response) error {
		var got any
		if err := json.Unmarshal([]byte(r.body), &got); err != nil {
			return err
		}
		if err := differ(want, got); err != nil {
			return fmt.Errorf("differs from the command line at %w", err)
		}
		return hasHeader("Content-Type", "application/json")(r)
	}
}

// differ describes a difference between two decoded JSON values. go-cmp takes
// time exponential in the depth of trees that differ.
func differ(want, got any) error {
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok && len(got) == len(want) {
			return differBy(maps.All(want), func(key string) any { return got[key] })
		}
	case []any:
		if got, ok := got.([]any); ok && len(got) == len(want) {
			return differBy(slices.All(want), func(i int) any { return got[i] })
		}
	case float64:
		if got, ok := got.(float64); ok && math.Abs(got-want) <= 1e-9*math.Abs(want) {
			return nil
		}
	default:
		if want == got {
			return nil
		}
	}
	return fmt.Errorf(": got %.200s, want %.200s", fmt.Sprint(got), fmt.Sprint(want))
}

func differBy[Key any](want iter.Seq2[Key, any], got func(Key) any) error {
	for key, value := range want {
		if err := differ(value, got(key)); err != nil {
			return fmt.Errorf("/%v%w", key, err)
		}
	}
	return nil
}

func fails(code api.Code, mentions ...string) func(response) error {
	return func(r response) error {
		var failure httpapi.Failure
		if err := json.Unmarshal([]byte(r.body), &failure); err != nil {
			return err
		}
		absent := func(mention string) bool { return !strings.Contains(failure.Error.Message, mention) }
		if failure.Error == nil || failure.Error.Code != code || slices.ContainsFunc(mentions, absent) {
			return fmt.Errorf("got %.300s, want %s mentioning %q", r.body, code, mentions)
		}
		return hasHeader("Content-Type", "application/json")(r)
	}
}

func hasHeader(name, want string) func(response) error {
	return func(r response) error {
		if got := r.header.Get(name); got != want {
			return fmt.Errorf("%s is %q, want %q", name, got, want)
		}
		return nil
	}
}

func isPicture(r response) error {
	var picture struct {
		XMLName xml.Name `xml:"http://www.w3.org/2000/svg svg"`
	}
	if err := xml.Unmarshal([]byte(r.body), &picture); err != nil {
		return err
	}
	if !strings.Contains(r.body, `data-op="scan"`) {
		return errors.New("the picture has no tree")
	}
	return hasHeader("Content-Type", "image/svg+xml")(r)
}

func isHealthy(r response) error {
	var health httpapi.Health
	if err := json.Unmarshal([]byte(r.body), &health); err != nil {
		return err
	}
	if health.Status != "ok" || !slices.Contains(health.Operations, "optimize") {
		return fmt.Errorf("health is %s", r.body)
	}
	return nil
}
