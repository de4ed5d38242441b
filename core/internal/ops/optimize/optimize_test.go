package optimize

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
)

const shopSchema = `
create table customer (id int primary key, name text, country text, parent int);
create table orders (id int primary key, customer_id int, placed date, status int, amount numeric);
create index by_customer on orders (customer_id, status);
create index by_date on orders (placed);
create table note (order_id int, body text);
create index by_order on note using hash (order_id);`

// shop has its tables at the client, unless spread is set.
func shop(sql string, spread bool) api.Scenario {
	s := api.Scenario{SQL: sql, Schema: shopSchema, Objectives: []api.Objective{api.Work}, Tables: []api.Table{
		{Name: "customer", Rows: new(1e5), Columns: []api.Column{{Name: "country", Distinct: new(50.0)}}},
		{Name: "orders", Rows: new(1e7), Columns: []api.Column{
			{Name: "customer_id", Distinct: new(1e5)}, {Name: "status", Distinct: new(4.0)},
			{Name: "placed", Distinct: new(9000.0), Min: new(api.Value("2000-01-01")), Max: new(api.Value("2025-01-01"))},
		}},
		{Name: "note", Rows: new(1e6), Columns: []api.Column{{Name: "order_id", Distinct: new(1e6)}}},
	}}
	if spread {
		s.Sites, s.Objectives = []api.Site{{Name: "eu"}, {Name: "us", Speed: new(0.2)}, {Name: "ap", Speed: new(4.0)}}, api.Objectives()
		s.Tables[0].Sites, s.Tables[1].Sites, s.Tables[2].Sites = []string{"eu"}, []string{"us"}, []string{"ap", "us"}
	}
	return s
}

func mustPlan(t *testing.T, s api.Scenario) *api.Result {
	t.Helper()
	result, err := Run(t.Context(), s, api.DefaultLimits(), nil, nil)
	if err != nil {
		t.Fatalf("%s: %v", s.SQL, err)
	}
	return result
}

// outline writes a tree on one line, without its projections.
func outline(n *api.Node) string {
	if n.Op == "project" {
		return outline(n.Inputs[0])
	}
	method := strings.TrimPrefix(strings.TrimPrefix(n.Method, "streaming"), "table scan")
	text := strings.Join(strings.Fields(strings.Join([]string{method, n.Kind, strings.TrimPrefix(n.Op, "scan"), n.Table, n.Index, n.ID}, " ")), " ")
	if len(n.Inputs) == 0 {
		return text
	}
	inputs := make([]string, len(n.Inputs))
	for i, input := range n.Inputs {
		inputs[i] = outline(input)
	}
	return text + "(" + strings.Join(inputs, ", ") + ")"
}

func nodesOf(n *api.Node) []*api.Node {
	nodes := []*api.Node{n}
	for _, input := range n.Inputs {
		nodes = append(nodes, nodesOf(input)...)
	}
	return nodes
}

var methodCases = []struct{ sql, want string }{
	{"select * from orders where id = 7", "index scan orders orders_pkey"},
	{"select * from orders where id in (7, 8, $1)", "index scan orders orders_pkey"},
	{"select * from orders where placed between '2020-01-01' and '2020-01-02'", "index scan orders by_date"},
	{"select * from orders where '2001-01-01' < placed", "orders"},
	{"select * from orders where customer_id = 1 and status > 2", "index scan orders by_customer"},
	{"select * from orders where status = 1", "orders"},
	{"select * from orders where id = status", "orders"},
	{"select * from orders where id = random()", "orders"},
	{"select * from orders tablesample bernoulli (50) where id = 7", "orders"},
	{"select * from note where order_id = 7", "index scan note by_order"},
	{"select * from note where order_id between 7 and 8", "note"},
	{"select * from customer c join orders o on o.customer_id = c.id", "hash inner join(orders, customer)"},
	{"select * from customer c join orders o on o.amount < c.parent", "nested loop inner join(orders, customer)"},
	{"select * from customer c join orders o on o.customer_id = c.id where c.name = 'x' and c.parent = 1",
		"index lookup inner join(customer, index lookup orders by_customer)"},
	{"select * from orders o left join note n on n.order_id = o.id + 1 where o.customer_id = 1",
		"index lookup left join(index scan orders by_customer, index lookup note by_order)"},
	{"select * from note n full join (select * from orders where id = 1) o on n.order_id = o.id",
		"nested loop full join(note, index scan orders orders_pkey)"},
	{"select * from customer c where not exists (select from orders o where o.customer_id = c.id)", "hash anti join(customer, orders)"},
	{"select exists (select from note where order_id = c.parent) from customer c", "hash mark join(customer, note)"},
	{"select (select body from note where order_id = c.parent) from customer c", "hash single join(customer, note)"},
	{"select * from customer c, lateral (select * from orders where customer_id = c.id and random() < 2) o",
		"nested loop inner apply(customer, index scan orders by_customer)"},
	{"select (select random() from note where order_id = c.id) from customer c", "customer"},
	{"select * from customer order by name limit 5 offset 5", "limit(top-n heap sort(customer))"},
	{"select country, count(*) from customer group by 1 order by 2", "sort sort(hash aggregate(customer))"},
	{"select id from customer union select id from orders union select order_id from note", "hash union(customer, orders, note)"},
	{"with big as materialized (select * from customer) select * from big a join big b on a.id = b.parent",
		"hash inner join(materialize stage 1(customer), ref 1)"},
	{`with recursive up as (select id, parent from customer where id = 9 union all
	  select c.id, c.parent from up join customer c on c.id = up.parent) select * from up`,
		"all recursive(index scan customer customer_pkey, index lookup inner join(worktable, index lookup customer customer_pkey))"},
}

func TestMethods(t *testing.T) {
	for _, c := range methodCases {
		if got := outline(mustPlan(t, shop(c.sql, false)).Plans[0].Tree); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.sql, got, c.want)
		}
	}
}

// recount works out a plan's traffic and joined rows from its tree alone.
func recount(n *api.Node, consumer string) (network, rows float64) {
	for _, input := range n.Inputs {
		moreNetwork, moreRows := recount(input, n.Site)
		network, rows = network+moreNetwork, rows+moreRows
	}
	if n.Site != consumer {
		network += n.Bytes
	}
	if n.Op == "join" || n.Op == "apply" && n.Kind != "" {
		rows += n.Rows
	}
	return network, rows
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(a, b) }

func TestTreesAgreeWithTheirCosts(t *testing.T) {
	for _, c := range methodCases {
		result := mustPlan(t, shop(c.sql, true))
		for _, p := range slices.Concat(result.Plans, result.Baselines) {
			if network, rows := recount(p.Tree, result.Client); !near(network, p.Cost.Network) || !near(rows, p.Cost.Rows) {
				t.Errorf("%s: the tree gives %g bytes and %g rows, the cost is %+v", c.sql, network, rows, p.Cost)
			}
			for _, n := range nodesOf(p.Tree) {
				if n.Method == "" || n.Estimate == "" || n.Op == "scan" && n.Table == "orders" && n.Site != "us" {
					t.Errorf("%s: node %+v", c.sql, n)
				}
			}
		}
		if again := mustPlan(t, shop(c.sql, true)); !reflect.DeepEqual(result, again) {
			t.Errorf("%s: a second call gives another result", c.sql)
		}
	}
}

func TestKeysAreDroppedAfterTheirLastJoin(t *testing.T) {
	s := shop("select c.parent from customer c join orders o on o.customer_id = c.id join note n on n.order_id = o.id", false)
	widths := map[int][]float64{}
	for _, n := range nodesOf(mustPlan(t, s).Plans[0].Tree) {
		widths[len(nodesOf(n))] = append(widths[len(nodesOf(n))], math.Round(n.Bytes/n.Rows))
	}
	// Orders and notes are joined first and pass on the customer's number alone.
	slices.Sort(widths[1])
	if want := (map[int][]float64{1: {4, 8, 8}, 3: {4}, 5: {4}}); !reflect.DeepEqual(widths, want) {
		t.Errorf("widths by size of subtree: %v, want %v", widths, want)
	}
}

func TestARecursionStaysAtOneSite(t *testing.T) {
	s := shop(`with recursive r as (select id from customer union select n.order_id from r join note n on n.order_id = r.id + 1) select * from r`, true)
	for _, p := range mustPlan(t, s).Plans {
		sites := map[string]bool{}
		for _, n := range nodesOf(p.Tree) {
			if n.Op == "recursive" || n.Op == "worktable" || n.Op == "join" {
				sites[n.Site] = true
			}
		}
		if len(sites) != 1 {
			t.Errorf("%s runs at %v", outline(p.Tree), sites)
		}
	}
}

func TestRoutesAndReplicas(t *testing.T) {
	s := shop("select order_id from note", true)
	s.Objectives, s.DefaultLink.Unconnected = []api.Objective{api.Latency}, true
	s.Sites = append(s.Sites, api.Site{Name: "relay"})
	link := api.LinkQuality{Mbps: new(8.0), LatencyMS: new(100.0), USDPerGB: new(1.0)}
	s.Links = []api.Link{{From: "eu", To: "relay", LinkQuality: link}, {From: "relay", To: "ap", LinkQuality: link}}
	p := mustPlan(t, s).Plans[0]
	if wait := p.Cost.Latency - p.Cost.Work; p.Tree.Site != "ap" || !near(wait, 4+6*0.2) {
		t.Errorf("4 MB from %s take %g s", p.Tree.Site, wait)
	}
	s.SQL = "select * from orders"
	_, err := Run(t.Context(), s, api.DefaultLimits(), nil, nil)
	if fault, ok := errors.AsType[*api.Error](err); !ok || fault.Code != api.Unreachable || !strings.Contains(fault.Message, `"orders" at "us"`) {
		t.Errorf("a table that no link reaches: %v", err)
	}
}

func TestBaselines(t *testing.T) {
	result := mustPlan(t, shop("select count(*) from customer c join orders o on o.customer_id = c.id join note n on n.order_id = o.id", true))
	for i, site := range []string{"eu", "us"} {
		baseline := result.Baselines[i]
		for _, n := range nodesOf(baseline.Tree) {
			if n.Op != "scan" && n.Site != site {
				t.Errorf("%s: %s at %s", baseline.Name, n.Op, n.Site)
			}
		}
	}
}

func TestWarningsNameOnlyTablesThatAreRead(t *testing.T) {
	s := shop("select * from note", true)
	s.Tables = s.Tables[:1]
	warnings := strings.Join(mustPlan(t, s).Warnings, "\n")
	if !strings.Contains(warnings, "no row count for note:") || !strings.Contains(warnings, "no site for note:") {
		t.Error(warnings)
	}
}

func star(points int) api.Scenario {
	s := api.Scenario{SQL: "select 1 from hub"}
	for i := range points {
		s.SQL += fmt.Sprintf(" join t%d on t%[1]d.id = hub.k%[1]d", i)
	}
	return s
}

func TestLimitsAreNamed(t *testing.T) {
	for _, c := range []struct {
		search api.Search
		limits api.Limits
		code   api.Code
		says   string
	}{
		{api.Search{Method: api.Exact, Budget: 1000}, api.Limits{}, api.BudgetExceeded, "raise search.budget"},
		{api.Search{Method: api.Approximate}, api.Limits{Budget: 1000}, api.BudgetExceeded, "budget of 1000 steps"},
		{api.Search{Method: api.Exact}, api.Limits{SearchBytes: 1 << 16}, api.LimitExceeded, "search_bytes"},
	} {
		s := star(14)
		s.Search = c.search
		_, err := Run(t.Context(), s, c.limits.OrDefault(), nil, nil)
		if fault, ok := errors.AsType[*api.Error](err); !ok || fault.Code != c.code || !strings.Contains(fault.Message, c.says) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
