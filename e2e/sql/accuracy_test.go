package sql

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

// TestEstimatesAreAsAccurateAsPostgreSQLs gives Planfront the statistics that
// PostgreSQL has gathered, and compares both estimates with the true counts.
func TestEstimatesAreAsAccurateAsPostgreSQLs(t *testing.T) {
	conn, s := analyzedDatabase(t)
	for kind, shapes := range queryShapes() {
		var ours, theirs qErrors
		random := rand.New(rand.NewPCG(1, 5))
		for i := range 60 {
			s.SQL = filtered(random, shapes[i%len(shapes)])
			result, err := core.Optimize(t.Context(), s, core.Options{})
			if err != nil {
				t.Fatalf("%s: %v", s.SQL, err)
			}
			actual, explained := countAndExplain(t, conn, s.SQL)
			estimated := result.Plans[0].Tree.Rows
			if ours.add(estimated, actual) > 3*theirs.add(explained, actual) {
				t.Errorf("%s has %g rows: Planfront expects %g, PostgreSQL %g", s.SQL, actual, estimated, explained)
			}
		}
		// PostgreSQL rounds to whole rows and reads indexes for extremes, so it can be a hair better on the same formula.
		const slack = 1.02
		for _, share := range []float64{0.5, 0.95} {
			report := t.Logf
			if ours.quantile(share) > slack*theirs.quantile(share) {
				report = t.Errorf
			}
			report("%s, quantile %g of the q-error: Planfront %.2f, PostgreSQL %.2f", kind, share, ours.quantile(share), theirs.quantile(share))
		}
	}
}

// qErrors holds the factors by which estimates are off.
type qErrors []float64

func (q *qErrors) add(estimate, actual float64) float64 {
	ratio := max(1, estimate) / max(1, actual)
	*q = append(*q, max(ratio, 1/ratio))
	return max(ratio, 1/ratio)
}

func (q *qErrors) quantile(share float64) float64 {
	return slices.Sorted(slices.Values(*q))[int(math.Ceil(share*float64(len(*q))))-1]
}

// queryShapes have a placeholder for the filter on each alias.
func queryShapes() map[string][]string {
	return map[string][]string{
		"filters": {"select from buyer b where {b} and {b}", "select from purchase u where {u}", "select from product p where {p} or {p}"},
		"joins": {
			"select from purchase u join buyer b on b.id = u.buyer_id where {u} and {b}",
			"select from purchase u join offer o using (product_id, region_id) join product p on p.id = o.product_id where {p} and {u}",
			"select from buyer b left join purchase u on u.buyer_id = b.id and {u} where {b}",
			"select from buyer b join offer o using (region_id) join region r on r.id = o.region_id where {b} and o.stock > 400",
			"select from buyer b where {b} and exists (select from purchase u where u.buyer_id = b.id and {u})",
			"select from buyer b where {b} and not exists (select from purchase u where u.buyer_id = b.id and {u})",
		},
		"groups": {
			"select from purchase u where {u} group by buyer_id",
			"select from buyer b where {b} group by region_id, age",
			"select from purchase u join buyer b on b.id = u.buyer_id where {u} group by u.buyer_id, b.name",
			"select from purchase u join product p on p.id = u.product_id where {p} group by kind, extract(year from placed)",
		},
	}
}

func filtered(random *rand.Rand, shape string) string {
	filters := [][]string{
		{"{b}", "b.vip", "age is null", "age between 30 and 45", "age <> 40", "b.region_id in (1, 7, 19)", "b.name like 'cor%'", "b.name like '%ka'",
			"joined < '2020-01-01'", "b.name >= 'f'", "(age > 60 or b.vip)"},
		{"{p}", "kind = 'al'", "kind not in ('be', 'lu')", "price < 10", "price between 100 and 200", "kind like '%a'", "price * 2 > 900"},
		{"{u}", "qty = 1", "qty >= 20", "note is not null", "note like '%fin%'", "note not like 'al%'", "placed > '2024-11-15'",
			"placed >= '2023-01-01' and placed < date '2023-01-01' + interval '6 months'", "coalesce(note, '') = ''", "u.id % 10 = 3"},
	}
	for _, f := range filters {
		for placeholder, choices := f[0], f[1:]; strings.Contains(shape, placeholder); {
			shape = strings.Replace(shape, placeholder, choices[random.IntN(len(choices))], 1)
		}
	}
	return shape
}

// analyzedDatabase returns a filled database, and a scenario with its schema and statistics.
func analyzedDatabase(t *testing.T) (*pgx.Conn, api.Scenario) {
	file := func(name string) string { return readFile(t, "testdata/accuracy/"+name) }
	s := api.Scenario{Schema: file("schema.sql")}
	if err := createDatabase("accuracy", s.Schema+file("data.sql")); err != nil {
		t.Fatal(err)
	}
	conn, err := pgx.Connect(t.Context(), server.URL("accuracy"))
	if err != nil {
		t.Fatal(err)
	}
	var tables string
	if err := conn.QueryRow(t.Context(), file("statistics.sql")).Scan(&tables); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(tables), &s.Tables); err != nil {
		t.Fatal(err)
	}
	return conn, s
}

func countAndExplain(t *testing.T, conn *pgx.Conn, query string) (actual, estimated float64) {
	var plans []struct {
		Plan struct {
			Actual    float64 `json:"Actual Rows"`
			Estimated float64 `json:"Plan Rows"`
		}
	}
	if err := conn.QueryRow(t.Context(), "explain (analyze, timing off, format json) "+query).Scan(&plans); err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return plans[0].Plan.Actual, plans[0].Plan.Estimated
}
