package scenario_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/scenario"
)

// build makes the catalog of a scenario with these fields and, unless they have one, a query.
func build(fields string, limits api.Limits) (*catalog.Catalog, []string, error) {
	s, err := api.DecodeScenario([]byte("{" + fields + "}"))
	if err != nil {
		return nil, nil, err
	}
	if s.SQL == "" {
		s.SQL = "select 1"
	}
	if err := scenario.Check(s, limits); err != nil {
		return nil, nil, err
	}
	return scenario.Catalog(s, limits)
}

func mustBuild(t *testing.T, fields string) (*catalog.Catalog, []string) {
	t.Helper()
	cat, warnings, err := build(fields, api.Limits{})
	if err != nil {
		t.Fatalf("%s: %v", fields, err)
	}
	return cat, warnings
}

func TestFaults(t *testing.T) {
	text, err := os.ReadFile("testdata/faults.txt")
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
	for pair := range slices.Chunk(lines, 2) {
		_, _, err := build(pair[0], api.Limits{Sites: 3, SchemaBytes: 100, Budget: 1000})
		got := fmt.Sprint(err)
		if fault, ok := errors.AsType[*api.Error](err); ok {
			place := fault.Path
			if fault.Line > 0 {
				place += fmt.Sprintf(" at %d:%d", fault.Line, fault.Column)
			}
			got = fmt.Sprintf("%s %s: %s", fault.Code, place, fault.Message)
		}
		if got != pair[1] {
			t.Errorf("%s\n got %s\nwant %s", pair[0], got, pair[1])
		}
	}
}

// JSON cannot hold NaN, but a Go caller can pass it.
func TestNaNIsRefused(t *testing.T) {
	if scenario.Check(api.Scenario{SQL: "select 1", Tables: []api.Table{{Name: "t", Rows: new(math.NaN())}}}, api.Limits{}) == nil {
		t.Error("NaN rows are accepted")
	}
}

func TestEntryOverridesSampleOverridesSchema(t *testing.T) {
	cat, _ := mustBuild(t, `
		"schema": "create table sales.orders (id int not null, zip_code text, note varchar(10))",
		"sites": [{"name": "eu"}, {"name": "us"}, {"name": "ap"}],
		"tables": [{
			"name": "Orders", "rows": 2, "sites": ["ap", "us"], "primary_key": ["ID"], "indexes": [["note", "id"]],
			"csv": "id,Zip Code\n1,123\n2,123\n",
			"columns": [{"name": "id", "max": 50, "histogram": ["-Infinity", 50]}, {"name": "extra", "type": "date", "not_null": true}]
		}]`)
	id := &catalog.Column{Name: "id", Type: catalog.Type{Name: "int4"}, NotNull: true, Width: 4, Statistics: catalog.Statistics{
		Distinct: 2, NullFraction: new(0.0), Min: new("1"), Max: new("50"), Histogram: []string{"-Infinity", "50"},
		Common: []catalog.CommonValue{{Value: "1", Fraction: 0.5}, {Value: "2", Fraction: 0.5}},
	}}
	zip := &catalog.Column{Name: "zip_code", Type: catalog.Type{Name: "text"}, Width: 3, Statistics: catalog.Statistics{
		Distinct: 1, NullFraction: new(0.0), Min: new("123"), Max: new("123"), Common: []catalog.CommonValue{{Value: "123", Fraction: 1}},
	}}
	note := &catalog.Column{Name: "note", Type: catalog.Type{Name: "varchar", Length: 10}, Width: 10}
	extra := &catalog.Column{Name: "extra", Type: catalog.Type{Name: "date"}, NotNull: true, Width: 4}
	key := []*catalog.Column{id}
	want := []*catalog.Table{{
		Name: catalog.Name{Schema: "sales", Object: "orders"}, Columns: []*catalog.Column{id, zip, note, extra},
		Entry: "Orders", Rows: 2, Sites: []catalog.SiteID{1, 2}, PrimaryKey: key, Keys: [][]*catalog.Column{key},
		Indexes: []catalog.Index{
			{Name: "orders_pkey", Columns: key, Ordered: true},
			{Name: "orders_note_id_idx", Columns: []*catalog.Column{note, id}, Ordered: true},
		},
	}}
	if diff := cmp.Diff(want, cat.Tables); diff != "" {
		t.Error(diff)
	}
}

func TestSampleGivesNoConstraints(t *testing.T) {
	cat, _ := mustBuild(t, `"tables": [{"name": "t", "csv": "id\n1\n2\n3"}]`)
	if table := cat.Tables[0]; table.Rows != 3 || table.Open || len(table.Keys) > 0 || table.Columns[0].NotNull {
		t.Errorf("got %+v with %+v", table, table.Columns[0])
	}
}

func TestTableNames(t *testing.T) {
	for text, want := range map[string]catalog.Name{
		`sales.orders`:        {Schema: "sales", Object: "orders"},
		`"My Schema"."a b"`:   {Schema: "My Schema", Object: "a b"},
		`"a.b"."c""d"`:        {Schema: "a.b", Object: `c"d`},
		`"a.b"`:               {Object: "a.b"},
		`<img src=x.png "a">`: {Object: `<img src=x.png "a">`},
	} {
		if cat, _ := mustBuild(t, fmt.Sprintf(`"tables": [{"name": %q}]`, text)); cat.Tables[0].Name != want || !cat.Tables[0].Open {
			t.Errorf("%s: got %+v", text, cat.Tables[0])
		}
	}
}

func TestDefaults(t *testing.T) {
	cat, _ := mustBuild(t, `"sites": [{"name": "eu"}, {"name": "us", "speed": 2, "memory_mb": 8, "disk_mb_per_s": 9, "usd_per_hour": 36}],
		"client": "us", "schema": "create table t ()"`)
	link := catalog.Route{Connected: true, BytesPerSecond: 12.5e6, RoundTripSeconds: 0.04, USDPerByte: 2e-11, CostPerByte: 1}
	want := &catalog.Catalog{
		Tables: []*catalog.Table{{Name: catalog.Name{Object: "t"}, Rows: 100_000, RowsGuessed: true, Sites: []catalog.SiteID{1}, SitesGuessed: true}},
		Network: catalog.Network{
			Sites: []catalog.Site{
				{Name: "eu", Speed: 1, MemoryBytes: 1e9, DiskBytesPerSecond: 5e8, USDPerSecond: 0.1 / 3600, CostPerByte: 1},
				{Name: "us", Speed: 2, MemoryBytes: 8e6, DiskBytesPerSecond: 9e6, USDPerSecond: 0.01, CostPerByte: 1},
			},
			Client: 1, Routes: [][]catalog.Route{{{}, link}, {link, {}}},
		},
	}
	if diff := cmp.Diff(want, cat, cmpopts.EquateApprox(1e-12, 0), cmpopts.IgnoreUnexported(catalog.Catalog{})); diff != "" {
		t.Error(diff)
	}
}

func TestInferTables(t *testing.T) {
	for fields, want := range map[string]bool{
		``: true, `"schema": " "`: true, `"schema": "create table t ()"`: false, `"tables": [{"name": "t"}]`: false,
		`"tables": [{"name": "t"}], "infer_tables": true`: true,
	} {
		if cat, _ := mustBuild(t, fields); cat.InferTables != want {
			t.Errorf("%s: got %v", fields, cat.InferTables)
		}
	}
}

func TestWarningsNameEachGuess(t *testing.T) {
	const two = `"sites": [{"name": "a"}, {"name": "b"}], `
	for fields, want := range map[string][]string{
		``: {`everything is at one site, "local"`},
		`"tables": [{"name": "t", "sites": ["x", "y"]}]`:                                                {`taken to be x, y, with the client at "x"`, "100 Mbit/s and a round trip of 40 ms"},
		two + `"default_link": {"mbps": 1}`:                                                             {"assumed to have a round trip of 40 ms"},
		two + `"default_link": {"mbps": 1, "latency_ms": 0}`:                                            nil,
		two + `"default_link": null, "objectives": ["money"]`:                                           {"$0.10 per hour"},
		two + `"default_link": null, "tables": [{"name": "t", "csv": "Export\na,b\n1,2"}]`:              {`in the sample of "t", "Export" is taken for a title`},
		two + `"default_link": null, "schema": "create table orders ()", "tables": [{"name": "order"}]`: {`did you mean "orders"?`},
	} {
		if _, got := mustBuild(t, fields); !slices.EqualFunc(got, want, strings.Contains) {
			t.Errorf("%s: got %q, want %q", fields, got, want)
		}
	}
}

func TestLinksHoldBothWaysUnlessListed(t *testing.T) {
	cat, _ := mustBuild(t, `"sites": [{"name": "a"}, {"name": "b"}, {"name": "c"}], "default_link": {"mbps": 8, "latency_ms": 7},
		"links": [{"from": "a", "to": "b", "mbps": 16}, {"from": "b", "to": "a", "mbps": 24}, {"from": "c", "to": "b", "mbps": 32}]`)
	for from, row := range [][]float64{{0, 2e6, 1e6}, {3e6, 0, 4e6}, {1e6, 4e6, 0}} {
		for to, want := range row {
			if got := cat.Network.Routes[from][to]; got.BytesPerSecond != want || from != to && got.RoundTripSeconds != 0.007 {
				t.Errorf("%d to %d: got %+v, want %g bytes a second", from, to, got, want)
			}
		}
	}
}

func TestRoutesAgainstEveryChain(t *testing.T) {
	const sites = 6
	random := rand.New(rand.NewPCG(9, 10))
	for range 100 {
		s := api.Scenario{DefaultLink: api.DefaultLink{Unconnected: true}}
		var direct [sites][sites]catalog.Route
		for from := range sites {
			s.Sites = append(s.Sites, api.Site{Name: fmt.Sprint(from)})
			for to := range from {
				if mbps, ms, usd := 1+100*random.Float64(), 200*random.Float64(), random.Float64(); random.IntN(3) == 0 {
					quality := api.LinkQuality{Mbps: &mbps, LatencyMS: &ms, USDPerGB: &usd, CostPerByte: &ms}
					s.Links = append(s.Links, api.Link{From: fmt.Sprint(from), To: fmt.Sprint(to), LinkQuality: quality})
					direct[from][to] = catalog.Route{Connected: true, BytesPerSecond: mbps * 125e3, RoundTripSeconds: ms / 1e3, USDPerByte: usd / 1e9, CostPerByte: ms}
					direct[to][from] = direct[from][to]
				}
			}
		}
		cat, _, err := scenario.Catalog(s, api.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		for pair := range sites * sites {
			from, to := pair/sites, pair%sites
			want := direct[from][to]
			if !want.Connected && from != to {
				want, _ = quickestChain(func(a, b int) catalog.Route { return direct[a][b] }, sites, []int{from}, to)
			}
			if diff := cmp.Diff(want, cat.Network.Routes[from][to], cmpopts.EquateApprox(1e-9, 0)); diff != "" {
				t.Fatalf("%d to %d over %v:\n%s", from, to, direct, diff)
			}
		}
	}
}

// quickestChain tries every way to continue a path, and times a megabyte on each.
func quickestChain(link func(from, to int) catalog.Route, sites int, path []int, goal int) (best catalog.Route, least float64) {
	at := path[len(path)-1]
	if at == goal {
		return catalog.Route{Connected: true, BytesPerSecond: math.Inf(1)}, 0
	}
	least = math.Inf(1)
	for next := range sites {
		hop := link(at, next)
		if !hop.Connected || slices.Contains(path, next) {
			continue
		}
		rest, seconds := quickestChain(link, sites, append(path, next), goal)
		if seconds += hop.RoundTripSeconds + 1e6/hop.BytesPerSecond; seconds < least {
			least, best = seconds, catalog.Route{
				Connected: true, BytesPerSecond: min(hop.BytesPerSecond, rest.BytesPerSecond),
				RoundTripSeconds: hop.RoundTripSeconds + rest.RoundTripSeconds, USDPerByte: hop.USDPerByte + rest.USDPerByte,
				CostPerByte: hop.CostPerByte + rest.CostPerByte,
			}
			if next != goal {
				best.Via = append([]catalog.SiteID{catalog.SiteID(next)}, rest.Via...)
			}
		}
	}
	return best, least
}

func TestForbiddenLinksAreGoneRound(t *testing.T) {
	cat, _ := mustBuild(t, `"sites": [{"name": "a"}, {"name": "b"}, {"name": "c"}], "links": [
		{"from": "a", "to": "b", "forbidden": true}, {"from": "c", "to": "b", "forbidden": true}, {"from": "b", "to": "c"}]`)
	for ends, want := range map[[2]int]string{
		{0, 1}: "false true []", {1, 0}: "true true [2]", {2, 1}: "false true []", {1, 2}: "true false []", {0, 2}: "true false []",
	} {
		if r := cat.Network.Routes[ends[0]][ends[1]]; fmt.Sprint(r.Connected, r.Forbidden, r.Via) != want {
			t.Errorf("%v: got %+v, want connected, forbidden and via to be %s", ends, r, want)
		}
	}
}

func TestFragmentRows(t *testing.T) {
	const fragments = `"fragments": [{"name": "x", "where": "a < 0", "sites": ["c", "b"]%s}, {"name": "y", "where": "a >= 0", "sites": ["b"]%s}]`
	for rows, want := range map[[3]string]string{
		{`"rows": 10,`, ``, ``}:             "10 = 5 + 5",
		{`"rows": 10,`, `,"rows": 3`, ``}:   "10 = 3 + 7",
		{``, `,"rows": 3`, `,"rows": 0`}:    "3 = 3 + 0",
		{``, `,"rows": 3`, ``}:              "6 = 3 + 3, guessed",
		{``, ``, ``}:                        "100000 = 50000 + 50000, guessed",
		{`"csv": "a\n1\n2\n3\n4",`, ``, ``}: "4 = 2 + 2",
	} {
		cat, _ := mustBuild(t, fmt.Sprintf(`"sites": [{"name": "a"}, {"name": "b"}, {"name": "c"}], "tables": [{"name": "t", %s`+fragments+`}]`, rows[0], rows[1], rows[2]))
		table := cat.Tables[0]
		got := fmt.Sprint(table.Rows, " = ", table.Fragments[0].Rows, " + ", table.Fragments[1].Rows)
		if table.RowsGuessed {
			got += ", guessed"
		}
		if got != want || fmt.Sprint(table.Sites, table.Fragments[0].Sites, table.Fragments[1].Path) != "[1 2] [1 2]tables[0].fragments[1].where" {
			t.Errorf("%q: got %s at %v, want %s", rows, got, table.Sites, want)
		}
	}
}

func TestStayIn(t *testing.T) {
	cat, _ := mustBuild(t, `"sites": [{"name": "a"}, {"name": "b"}, {"name": "c"}],
		"tables": [{"name": "t", "sites": ["c"], "stay_in": ["c", "a"], "columns": [{"name": "x", "stay_in": ["c"]}, {"name": "y"}]}]`)
	if table := cat.Tables[0]; fmt.Sprint(table.StayIn, table.Columns[0].StayIn, table.Columns[1].StayIn) != "[0 2] [2] []" {
		t.Errorf("got %+v", table)
	}
}
