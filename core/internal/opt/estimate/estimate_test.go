package estimate

import (
	_ "embed"
	"math"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/scenario"
	"github.com/planfront/planfront/core/internal/sql/bind"
)

//go:embed testdata/shop.json
var shopJSON []byte

// shop returns a query on the tables of testdata/shop.json.
func shop(t testing.TB, sql string) api.Scenario {
	t.Helper()
	s, err := api.DecodeScenario(shopJSON)
	if err != nil {
		t.Fatal(err)
	}
	s.SQL = sql
	return s
}

func tryBind(s api.Scenario) (*algebra.Query, error) {
	limits := api.Limits{}.OrDefault()
	cat, _, err := scenario.Catalog(s, limits)
	if err != nil {
		return nil, err
	}
	q, _, err := bind.Query(s.SQL, cat, limits)
	return q, err
}

func bound(t testing.TB, s api.Scenario) *algebra.Query {
	t.Helper()
	q, err := tryBind(s)
	if err != nil {
		t.Fatalf("%s: %v", s.SQL, err)
	}
	return q
}

// estimator works on the query as written, so that no rewrite decides what a test covers.
func estimator(t testing.TB, s api.Scenario) *Estimator {
	t.Helper()
	e, err := New(bound(t, s), s.KnownRows)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// deciding returns the topmost operator that may change the number of rows.
func deciding(e *Estimator) *algebra.Node {
	for n := e.query.Root; ; n = n.Inputs[len(n.Inputs)-1] {
		switch n.Op.(type) {
		case *algebra.Project, *algebra.Sort, *algebra.With:
		default:
			return n
		}
	}
}

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance*want }

// example is a query with its rows worked out from testdata/shop.json, and a phrase that its basis must hold.
type example struct {
	sql   string
	rows  float64
	basis string
}

func runExamples(t *testing.T, prefix string, examples []example) {
	t.Helper()
	for _, x := range examples {
		e := estimator(t, shop(t, prefix+x.sql))
		if rows, basis := e.Rows(e.query.Root), e.Basis(deciding(e)); !near(rows, x.rows, 0.005) || !strings.Contains(basis, x.basis) {
			t.Errorf("%s: got %g rows from %q, want %g from %q", x.sql, rows, basis, x.rows, x.basis)
		}
	}
}

func TestTextbookSelectivities(t *testing.T) {
	runExamples(t, "select from customer where ", []example{
		{"score = 7", 10000 / 100, "distinct counts"},
		{"score > 150", 10000 * (200 - 150) / 200, "min and max"},
		{"150 < score", 2500, "min and max"},
		{"score > 150 and tier = 1", 10000 * 0.25 * 0.25, "min and max, distinct counts"},
		{"score > 150 or tier = 1", 10000 * (0.25 + 0.25 - 0.25*0.25), "min and max, distinct counts"},
		{"score in (1, 2, 3, 3)", 10000 * 3 / 100, "distinct counts"},
		{"score = any ('{1,2,3}')", 300, "distinct counts"},
		{"score = $1", 100, "distinct counts"},
		{"not (score > 150)", 7500, "min and max"},
		{"score = tier", 10000 / 100, "distinct counts"},
	})
}

func TestConditionsOnOneColumnAreNotIndependent(t *testing.T) {
	runExamples(t, "select from customer where ", []example{
		{"score > 50 and score < 70", 10000 * 20 / 200, "min and max"},
		{"score > 50 and score > 150", 2500, "min and max"},
		{"score < 20 or score > 180", 2000, "min and max"},
		{"score > 150 and score < 50", 1, "min and max"},
		{"score = 7 and score = 7", 100, "distinct counts"},
		{"tier = 1 or tier = 2", 5000, "distinct counts"},
		{"score = 900", 1, "min and max"},
	})
}

func TestNullsAndCommonValues(t *testing.T) {
	// Half are in de, a fifth in dk and a tenth NULL. Ten other countries share the last fifth.
	runExamples(t, "select from customer where ", []example{
		{"country is null", 1000, "NULL fractions"},
		{"country is not null", 9000, "NULL fractions"},
		{"country = 'de'", 5000, "common values"},
		{"country = 'fr'", 200, "distinct counts"},
		{"country <> 'de'", 4000, "common values"},
		{"not (country = 'de')", 4000, "common values"},
		{"country is distinct from 'de'", 5000, "common values"},
		{"country in ('dk', 'fr')", 2200, "common values"},
		{"country not in ('dk', 'fr')", 6800, "common values"},
		{"country not in ('dk', null)", 1, "constant condition"},
		{"country = 'dk' or country is null", 3000, "common values"},
		{"coalesce(country, 'dk') = 'dk'", 3000, "common values"},
		{"name is null", 1, "NULL fractions"},
		{"remark is null", 500, "default selectivity"},
		{"vip", 200, "common values"},
		{"not vip", 9800, "common values"},
	})
}

func TestHistogramsAndDates(t *testing.T) {
	// A quarter of the totals lie in each of 0 to 10, 10 to 20, 20 to 100 and 100 to 1000.
	runExamples(t, "select from orders where ", []example{
		{"total < 15", 100000 * 1.5 / 4, "histogram"},
		{"total between 5 and 60", 100000 * 2 / 4, "histogram"},
		{"total * 2 + 10 > 210", 25000, "histogram"},
		{"total > -1", 100000, "histogram"},
		{"placed >= date '2021-01-01' and placed < date '2021-01-01' + interval '3' month", 100000 * 90.0 / 1461, "min and max"},
		{"placed > '2023-12-31'::date - 73", 100000 * 73.0 / 1460, "min and max"},
		{"extract(year from placed) = 2022", 25000, "distinct counts"},
		{"placed < shipped", 50000, "min and max"},
		{"total > $1", 100000.0 / 3, "default selectivity"},
	})
}

func TestLike(t *testing.T) {
	runExamples(t, "select from ", []example{
		{"customer where name like 'c%'", 1000, "histogram"},
		{"customer where name not like 'c%'", 9000, "histogram"},
		// Between one name and the thousand of its bucket.
		{"customer where name like 'cornflower%'", math.Sqrt(1 * 1000), "histogram"},
		{"customer where name like 'cat'", 1, "distinct counts"},
		{"customer where name like '%'", 10000, ""},
		{"orders where status like '%e%'", 99000, "common values"},
		{"orders where status ilike 'L_S%'", 1000, "common values"},
		{`orders where status like 'l\_st'`, 1, "common values"},
	})
}

func TestJoins(t *testing.T) {
	// 80,000 orders have a customer, and 6,000 of the 10,000 customers have an order.
	runExamples(t, "select from ", []example{
		{"orders o join customer c on c.id = o.customer_id", 80000, "keys"},
		{"orders o join (select * from customer where vip) c on c.id = o.customer_id", 1600, "keys"},
		{"orders o join (select * from customer where id = 5) c on c.id = o.customer_id", 80000.0 / 6000, "distinct counts"},
		{"(select * from orders where customer_id = 5) o join (select * from customer where id = 5) c on c.id = o.customer_id", 80000.0 / 6000, ""},
		{"orders o left join customer c on c.id = o.customer_id", 100000, "keys"},
		{"customer c left join orders o on c.id = o.customer_id", 80000 + 4000, "keys"},
		{"customer c full join orders o on c.id = o.customer_id", 100000 + 4000, "keys"},
		{"customer c left join orders o on c.id = o.customer_id where o.id is null", 4000, "NULL fractions"},
		{"customer c where exists (select from orders o where o.customer_id = c.id)", 6000, "keys"},
		{"customer c where not exists (select from orders o where o.customer_id = c.id)", 4000, "keys"},
		{"customer c where id in (select customer_id from orders)", 6000, "keys"},
		{"customer c, lateral (select from orders o where o.customer_id = c.id limit 2) l", 20000, ""},
		{"customer, stock", 10000 * 8000, ""},
		{"sale join stock using (shop, item)", 50000, "keys"},
		{"sale join stock a using (shop, item) join stock b on b.shop = a.shop and b.item = a.item and b.shop = sale.shop and b.item = sale.item", 50000, "keys"},
		{"orders o join (select placed, max(total) m from orders group by 1) best on best.placed = o.placed and best.m = o.total", 1461, "keys"},
		{"orders o join (select max(id) m from orders group by placed) latest on latest.m = o.id", 1461, "keys"},
		{"(select sum(total) s from orders group by placed) a join (select max(total) m from orders) b on s = m", 1, ""},
		{"stock where shop = 1 and item = 2", 1, "keys"},
		{"sale a join sale b using (code)", 50000 * 50000 * (0.9*0.9 + 10*0.01*0.01), "common values"},
		{"customer a join customer b on a.score < b.score", 10000 * 10000 / 2, "min and max"},
		{"customer a join customer b on a.id = b.id join customer c on c.id = b.id and c.id = a.id", 10000, "keys"},
		{"customer join nothing using (id)", 1, ""},
	})
}

func TestForeignKeyStandsInForADistinctCount(t *testing.T) {
	e := estimator(t, api.Scenario{
		SQL:    "select from child where parent = 3",
		Schema: "create table parent (id int primary key); create table child (parent int references parent)",
		Tables: []api.Table{{Name: "parent", Rows: new(50.0)}, {Name: "child", Rows: new(1000.0)}},
	})
	if rows, basis := e.Rows(e.query.Root), e.Basis(deciding(e)); !near(rows, 20, 1e-9) || basis != "foreign keys" || len(e.Warnings()) > 0 {
		t.Errorf("got %g rows from %q with warnings %q", rows, basis, e.Warnings())
	}
}

func TestGroupsAndOtherOperators(t *testing.T) {
	runExamples(t, "", []example{
		{"select count(*) from nothing", 1, "one row"},
		{"select from customer group by country", 12 + 1, "distinct counts"},
		{"select from customer group by tier, score", 400, "distinct counts"},
		{"select from customer group by id, name, tier", 10000, "keys"},
		{"select from customer where country in ('de', 'dk') group by country", 2, "distinct counts"},
		// Each value has ten rows, and is lost when all ten are filtered out.
		{"select from customer where vip group by born", 1000 * (1 - math.Pow(0.98, 10)), "distinct counts"},
		{"select from customer c join orders o on o.customer_id = c.id group by c.id, o.customer_id, c.name", 6000, "distinct counts"},
		{"select from sale s join orders o on o.id = s.code join customer c on o.customer_id = c.id group by s.code, o.placed, c.name", 11, "distinct counts"},
		{"select from customer group by rollup (tier, score)", 400 + 4 + 1, "distinct counts"},
		{"select from orders group by extract(year from placed), status", 4 * 3, "distinct counts"},
		{"select from orders group by date_trunc('month', placed)", 48, "distinct counts"},
		{"select distinct case when total > 5 then 'big' else 'small' end from orders", 2, "distinct counts"},
		{"select distinct on (tier) id from customer", 4, "distinct counts"},
		{"select from (select row_number() over (partition by tier) r from customer) w where r = 1", 4, "distinct counts"},
		{"select from customer limit 10 offset 9995", 5, "LIMIT"},
		{"select id from customer union all select id from orders", 110000, "input rows"},
		{"select from generate_series(date '2024-01-01', date '2024-01-31', interval '1 day')", 31, "written in the query"},
		{"values (1), (2), (3)", 3, "written in the query"},
		{"select from customer tablesample system (10)", 1000, "sampling rate"},
		{"with c as materialized (select * from customer) select from c a join c b using (id) where a.tier = 1", 2500, "distinct counts"},
	})
}

// Each of these would take 2^60 calls or more if an operand were estimated again for each use.
func TestNestedConditionsAreEstimatedOnce(t *testing.T) {
	for _, form := range []string{"(@) is not distinct from vip", "(@) in (vip, score = 1)", "coalesce(@, vip) in (vip, not vip)", "(vip or @ and score > 1)"} {
		condition := "vip"
		for range 60 {
			condition = strings.Replace(form, "@", condition, 1)
		}
		e := estimator(t, shop(t, "select from customer where "+condition))
		if rows := e.Rows(e.query.Root); !(rows >= 1 && rows <= 10000) {
			t.Errorf("%s: got %g rows", form, rows)
		}
	}
}

func TestHavingComparesWithTheMeanGroup(t *testing.T) {
	// The 1,000 groups have 10 rows each on average, and scores average 100.
	for having, want := range map[string]float64{
		"count(*) >= 1":     1000,
		"count(*) > 10":     1000 * math.Exp(-10/9.5),
		"sum(score) > 2000": 1000 * math.Exp(-2),
		"sum(score) < 500":  1000 * (1 - math.Exp(-0.5)),
	} {
		e := estimator(t, shop(t, "select from customer group by born having "+having))
		if rows := e.Rows(e.query.Root); !near(rows, want, 0.1) {
			t.Errorf("%s: got %g groups, want about %g", having, rows, want)
		}
	}
}

func TestWidthFollowsCopiedValues(t *testing.T) {
	e := estimator(t, shop(t, "select tier, min(name), count(*) from customer group by tier"))
	if got, want := e.Width(e.query.OutputSet()), 4.0+20+8; got != want {
		t.Errorf("got %g bytes, want %g", got, want)
	}
}

func TestGuessesAreNamedOnlyWhenUsed(t *testing.T) {
	if warnings := estimator(t, shop(t, "select remark from customer where tier = 1")).Warnings(); len(warnings) > 0 {
		t.Errorf("got %q, want none", warnings)
	}
	warnings := estimator(t, shop(t, "select from customer where remark = 'x'")).Warnings()
	if len(warnings) != 1 || !strings.Contains(warnings[0], "customer.remark") {
		t.Errorf("got %q, want one about customer.remark", warnings)
	}
}

func TestRoundedFractionsStillGiveAMean(t *testing.T) {
	for _, fraction := range []float64{0.3333, 0.3334} {
		score := api.Column{Name: "score", Type: "int", Distinct: new(3.0), CommonValues: []api.CommonValue{
			{Value: "1", Fraction: fraction}, {Value: "2", Fraction: 0.3333}, {Value: "3", Fraction: 0.3333},
		}}
		e := estimator(t, api.Scenario{
			SQL:    "select from game group by player having sum(score) > 60",
			Tables: []api.Table{{Name: "game", Rows: new(10000.0), Columns: []api.Column{{Name: "player", Distinct: new(1000.0)}, score}}},
		})
		if rows, want := e.Rows(e.query.Root), 1000*math.Exp(-3); !near(rows, want, 0.25) {
			t.Errorf("with %g: got %g groups, want about %g", fraction, rows, want)
		}
	}
}
