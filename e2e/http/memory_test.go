package http_test

import (
	"fmt"
	"maps"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/httpapi"
)

func startGaugedEdge(t testing.TB) *host {
	dir := copyEdge(t)
	writeFile(t, filepath.Join(dir, "gauge.mjs"), readFile(t, "testdata/gauge.mjs"))
	return launchWorkerd(t, dir, "gauge.mjs", token)
}

// largeRequests each reach one of the Worker's limits with content that users bring.
func largeRequests() map[string]api.Scenario {
	limits := httpapi.EdgeLimits()
	depth, tables := limits.Nesting-5, limits.Tables
	const dumped = `CREATE TABLE public.t# (
    id integer NOT NULL,
    name character varying(45) NOT NULL,
    amount numeric(10,2) DEFAULT 0,
    updated timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE ONLY public.t# ADD CONSTRAINT t#_pkey PRIMARY KEY (id);
CREATE INDEX t#_name ON public.t# USING btree (name)`
	sample := fill(limits.SchemaBytes, "id,name,day\n", "#,name #,2024-01-31", "\n", "")
	return map[string]api.Scenario{
		"body_bytes":           withStatistics(limits.BodyBytes),
		"schema_bytes/pg_dump": {SQL: "select * from t0", Schema: fill(limits.SchemaBytes, "", dumped, ";;", "")},
		"schema_bytes/csv":     {SQL: "select * from t0", Tables: []api.Table{{Name: "t0", CSV: sample}}},
		"sql_bytes/in list":    {SQL: longList(limits.SQLBytes)},
		"sql_bytes/conditions": {SQL: fill(limits.SQLBytes, "select 1 from t where ", "(a=# or b=#)", " and ", "")},
		"nesting/calls":        {SQL: "select " + nest("abs(", "a", ")", depth) + " from t"},
		"nesting/sums":         {SQL: "select a" + strings.Repeat("+1", depth) + " from t"},
		"nesting/from":         {SQL: nest("select a from (", "select a from t", " limit 9) s", depth/3)},
		"nesting/scalar":       {SQL: nest("select (", "select t.a", ")", depth/3) + " from t"},
		"nesting/unions":       {SQL: list(depth, "select #", " union ")},
		"nesting/views": {SQL: "create view v0 as select a from t;" + list(40, "create view v@ as select a+a as a from v#", ";") +
			"; select * from v40 where a = 1"},
		"search_bytes":     spread(star(15), 15, 8, api.Search{}),
		"tables and sites": spread(star(tables), tables, limits.Sites, api.Search{}),
	}
}

// extremeRequests stay within the other limits in the ways that take the most memory.
func extremeRequests() map[string]api.Scenario {
	limits := httpapi.EdgeLimits()
	exists := "exists (select 1 from t# where t#.a = t.a)"
	return map[string]api.Scenario{
		"dense view":   {SQL: "select * from v", Schema: fill(limits.SchemaBytes, "create view v as select 1 where 1 in (", "1", ",", ")")},
		"select list":  {SQL: fill(limits.SQLBytes, "select ", "a", ",", " from t")},
		"wide tables":  {SQL: "select * from " + list(limits.Tables, "t t#", ","), Schema: "create table t(" + list(1600, "c# int", ",") + ")"},
		"subqueries":   {SQL: "select 1 from t where " + list(limits.Tables-1, exists, " and ")},
		"large front":  spread(longList(limits.SQLBytes), 6, 8, api.Search{}),
		"nsga2":        spread(star(limits.Tables), limits.Tables, limits.Sites, api.Search{Method: api.NSGA2, Generations: 3}),
		"exact search": spread(star(22), 22, limits.Sites, api.Search{Method: api.Exact}),
	}
}

// weigh returns the Worker's response, and logs the memory that it took.
func weigh(t *testing.T, h *host, r request) response {
	got := h.call(t, authorized(r))
	peak := must(strconv.ParseFloat(got.header.Get("Wasm-Bytes"), 64))(t)
	t.Logf("status %d, %.0f MB of memory, %d bytes in, %d out", got.status, peak/1e6, len(r.body), len(got.body))
	if got.status == http.StatusOK && peak > float64(h.limits.MemoryBytes) {
		t.Error("it was answered past the limit of memory")
	}
	return got
}

func TestLargeRequestsFitTheWorker(t *testing.T) {
	h, bodies := startGaugedEdge(t), examples(t)
	for name, scenario := range largeRequests() {
		bodies[name] = encode(t, scenario)
	}
	for _, name := range slices.Sorted(maps.Keys(bodies)) {
		t.Run(name, func(t *testing.T) {
			planned := exchange{name: name, status: http.StatusOK, verify: sameAsCLI(t, bodies[name])}
			check(t, planned.judge(weigh(t, h, request{body: bodies[name]})))
		})
	}
}

func TestExtremeRequestsArePlannedOrRefused(t *testing.T) {
	h := startGaugedEdge(t)
	for name, scenario := range extremeRequests() {
		t.Run(name, func(t *testing.T) {
			if got := weigh(t, h, request{body: encode(t, scenario)}); got.status != http.StatusOK {
				check(t, exchange{name: name, status: http.StatusUnprocessableEntity, verify: fails(api.LimitExceeded)}.judge(got))
			}
		})
	}
}

// Requests that overlap must not add up their memory, nor may a slow upload hold any.
func TestWorkerRunsOneProgramAtATime(t *testing.T) {
	h := startGaugedEdge(t)
	upload := must(net.Dial("tcp", strings.TrimPrefix(h.url, "http://")))(t)
	defer func() { check(t, upload.Close()) }()
	fmt.Fprintf(upload, "POST /v1/optimize HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: 99\r\n\r\n{", token)

	runLoad(t, h, mix(t, h, 100), clients)
	if most := h.get(t, "/v1/health").header.Get("Wasm-Programs"); most != "1" {
		t.Errorf("%s programs ran at once", most)
	}
}
