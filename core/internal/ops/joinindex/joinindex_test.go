package joinindex

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/explain"
	"github.com/planfront/planfront/core/internal/ops/optimize"
	"github.com/planfront/planfront/core/internal/warp"
)

const mailSchema = `
create table person (id int primary key, email text, city text, age int, active bool, seen timestamptz);
create table message (id bigint primary key, sender text, size int, sent date, body text, token int unique);
create table bounce (id int primary key, address text, reason text);
create table band (id int primary key, low int, high int);
create table log (address text);`

const (
	senders = "select m.id as message_id, p.id as person_id from message m join person p on p.email = m.sender"
	bands   = "select m.id as message_id, b.id as band_id from band b, message m where m.size between b.low and b.high"
	bounces = "select b.id as bounce_id, p.id as person_id from bounce b join person p on b.address = p.email"
	// fromOne finds a few messages through a column that has no index.
	fromOne = "select m.body from person p join message m on m.sender = p.email where p.id = 7"
)

// mail declares an index called pairs0, pairs1 and so on for each query.
func mail(sql string, indexes ...string) api.Scenario {
	wide := func(name string, distinct float64) api.Column {
		return api.Column{Name: name, Distinct: &distinct, Width: new(120.0)}
	}
	s := api.Scenario{SQL: sql, Schema: mailSchema, Objectives: []api.Objective{api.Work}, Tables: []api.Table{
		{Name: "person", Rows: new(1e6), Columns: []api.Column{wide("email", 1e6), {Name: "city", Distinct: new(1e5)}}},
		{Name: "message", Rows: new(1e7), Columns: []api.Column{wide("sender", 1e6)}},
		{Name: "bounce", Rows: new(2e6), Columns: []api.Column{wide("address", 1e6)}},
		{Name: "band", Rows: new(1e3)},
	}}
	for i, index := range indexes {
		s.JoinIndexes = append(s.JoinIndexes, api.JoinIndex{Name: fmt.Sprint("pairs", i), SQL: index})
	}
	return s
}

// apart puts person at the client, eu, and the other tables at us.
func apart(s api.Scenario) api.Scenario {
	s.Sites = []api.Site{{Name: "eu"}, {Name: "us"}}
	for i := range s.Tables {
		s.Tables[i].Sites = []string{s.Sites[min(i, 1)].Name}
	}
	return s
}

func mustPlan(t *testing.T, s api.Scenario) *api.Result {
	t.Helper()
	result, err := optimize.Run(t.Context(), s, api.DefaultLimits(), nil, nil)
	if err != nil {
		t.Fatalf("%s: %v", s.SQL, err)
	}
	return result
}

func nodesOf(n *api.Node) []*api.Node {
	nodes := []*api.Node{n}
	for _, input := range n.Inputs {
		nodes = append(nodes, nodesOf(input)...)
	}
	return nodes
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(a, b) }

func TestJoinIndexIsUsedWhereItFitsAndPays(t *testing.T) {
	const partial = senders + " and p.active"
	for _, c := range []struct {
		name, sql, index string
		used             bool
	}{
		{"selective filter", fromOne, senders, true},
		{"other aliases, sides and syntax", "select x.body from message x, person y where y.id = 7 and y.email = x.sender", senders, true},
		{"a further condition", fromOne + " and m.size > p.age", senders, true},
		{"mirrored ranges", "select m.id, b.id from message m join band b on b.high >= m.size and b.low <= m.size", bands, true},
		{"partial index", fromOne + " and p.active", partial, true},
		{"left join", "select b.id, m.body from band b left join message m on m.size between b.low and b.high", bands, true},
		{"semi join", "select id from message m where exists (select from band where m.size between low and high)", bands, true},
		{"anti join", "select id from message m where not exists (select from band where m.size between low and high)", bands, true},
		{"self-join", "select y.age from person x join person y on y.city = x.city where x.id = 7", "select a.id a, b.id b from person a join person b using (city)", true},

		{"a hash join is cheaper", "select m.body, p.city from person p join message m on m.sender = p.email", senders, false},
		{"rows outside a partial index", fromOne, partial, false},
		{"half of the condition", "select m.id from message m join band b on m.size >= b.low where m.id = 7", bands, false},
		{"a strict comparison is another", "select m.id, b.id from message m join band b on m.size > b.low and m.size <= b.low", bands, false},
		{"other columns", "select m.body from person p join message m on m.sender = p.city where p.id = 7", senders, false},
		{"OR", "select m.body from person p join message m on m.sender = p.email or m.size = p.age where p.id = 7", senders, false},
		{"full join", "select m.id, b.id from message m full join band b on m.size between b.low and b.high", bands, false},
		{"NOT IN", "select id from person where email not in (select sender from message) and id = 7", senders, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := mail(c.sql, c.index)
			if c.index == bands {
				s.JoinIndexes[0].Rows = new(1e7)
			}
			with, without := mustPlan(t, s).Plans[0], mustPlan(t, mail(c.sql)).Plans[0]
			for place, says := range map[string]bool{
				"tree":     explain.JoinIndexes(with.Tree) != nil,
				"SQL":      strings.Contains(with.SQL, "pairs0"),
				"summary":  strings.HasSuffix(with.Summary, ", using the join index pairs0"),
				"reducers": slices.Equal(with.Reducers, []string{"join-index"}),
				"cost":     with.Cost.Work < without.Cost.Work,
			} {
				if says != c.used {
					t.Errorf("the %s says that the index is used: %v\n%s", place, says, with.SQL)
				}
			}
			if !near(with.Tree.Rows, without.Tree.Rows) || with.Cost.Work > without.Cost.Work {
				t.Errorf("%g rows for %g s with the index, %g for %g s without", with.Tree.Rows, with.Cost.Work, without.Tree.Rows, without.Cost.Work)
			}
		})
	}
}

// The filter on the joined column, the third equal column and known_rows would each make a plain estimate too low.
func TestJoinIndexLeavesEstimatesAlone(t *testing.T) {
	for sql, known := range map[string][]api.KnownRows{
		fromOne + " and p.email like 'a%'": nil,
		fromOne + " and p.email = 'a'":     nil,
		fromOne + " and m.size > 0":        {{Tables: []string{"p", "m"}, Rows: 250}},
		strings.Replace(fromOne, "where", "join bounce b on address = email and", 1): {{Tables: []string{"p", "m"}, Rows: 250}},
	} {
		s, plain := mail(sql, senders), mail(sql)
		s.KnownRows, plain.KnownRows = known, known
		with, without := mustPlan(t, s).Plans[0], mustPlan(t, plain).Plans[0]
		if explain.JoinIndexes(with.Tree) == nil || !near(with.Tree.Rows, without.Tree.Rows) {
			t.Errorf("%s: %g rows through %v, %g without", sql, with.Tree.Rows, explain.JoinIndexes(with.Tree), without.Tree.Rows)
		}
	}
}

func TestJoinIndexesCombine(t *testing.T) {
	const sql = "select m.body, b.reason from person p, message m, bounce b where m.sender = p.email and b.address = p.email and p.id = 7"
	for _, method := range []api.Method{api.Auto, api.Exact, api.Greedy, api.NSGA2} {
		s := mail(sql, senders, bounces, bands)
		s.Search = api.Search{Method: method, Population: 40, Generations: 20}
		if used := explain.JoinIndexes(mustPlan(t, s).Plans[0].Tree); len(used) != 2 {
			t.Errorf("%s uses %v", method, used)
		}
	}
}

func TestJoinIndexAcrossSites(t *testing.T) {
	s := apart(mail("select p.age, m.size from person p join message m on m.sender = p.email where p.active", senders))
	s.Objectives, s.JoinIndexes[0].Sites = []api.Objective{api.Network}, []string{"us"}
	for _, search := range []api.Search{{}, {Reducers: new(false)}, {ReadOnly: true}} {
		s.Search = search
		plan := mustPlan(t, s).Plans[0]
		if explain.JoinIndexes(plan.Tree) == nil || search.Reducers != nil && len(plan.Reducers) > 1 {
			t.Errorf("with %+v the plan uses %v", search, plan.Reducers)
		}
	}
}

func TestJoinIndexKeepsKeysWhereTheyMustStay(t *testing.T) {
	s := apart(mail("select p.age, m.size from person p join message m on m.sender = p.email where p.active", senders))
	s.Objectives, s.JoinIndexes[0].Sites = []api.Objective{api.Network, api.Work}, []string{"eu"}
	s.Tables[0].Columns = append(s.Tables[0].Columns, api.Column{Name: "id", StayIn: []string{"eu"}})
	s.Sites[1].Speed = new(1000.0)
	used := false
	for _, plan := range mustPlan(t, s).Plans {
		for _, n := range nodesOf(plan.Tree) {
			if used = used || n.Kind == api.JoinIndexKind; n.Site == "us" && strings.Contains(n.Detail, "pairs0.person_id") {
				t.Errorf("the keys of person reach us: %s", plan.Summary)
			}
		}
	}
	if !used {
		t.Error("no plan uses the index")
	}
	s.JoinIndexes[0].Sites = []string{"us"}
	wantFault(t, s, "join_indexes[0].sites", "stay_in")
}

func TestAStoreFollowsChangesToAJoinIndex(t *testing.T) {
	store, s := warp.NewStore(16<<20), apart(mail(fromOne))
	s.Robustness = true
	for _, indexes := range [][]api.JoinIndex{
		nil,
		{{Name: "pairs", SQL: senders}},
		{{Name: "pairs", SQL: senders, Rows: new(1e9)}},
		{{Name: "pairs", SQL: senders, Sites: []string{"eu"}}},
		{{Name: "pairs", SQL: senders + " and p.active"}},
	} {
		s.JoinIndexes = indexes
		warm, err := optimize.Run(t.Context(), s, api.DefaultLimits(), store, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := warm.Plans[0], mustPlan(t, s).Plans[0]; got.SQL != want.SQL || got.Cost != want.Cost || *got.Robustness != *want.Robustness {
			t.Errorf("with %+v, warm: %v\n%s\ncold: %v\n%s", indexes, got.Cost, got.SQL, want.Cost, want.SQL)
		}
	}
}

func wantFault(t *testing.T, s api.Scenario, path, words string) {
	t.Helper()
	_, err := optimize.Run(t.Context(), s, api.DefaultLimits(), nil, nil)
	if fault, ok := errors.AsType[*api.Error](err); !ok || fault.Path != path || !strings.Contains(fault.Message, words) {
		t.Errorf("got %v, want %q at %s", err, words, path)
	}
}

func TestFaultyJoinIndexes(t *testing.T) {
	const on = " from message m join person p on p.email = m.sender"
	for sql, words := range map[string]string{
		" ":                                  "no query",
		"select":                             "two whole tables",
		"select from from":                   "syntax",
		"select m.idd" + on:                  `no column "idd"`,
		"select m.id, p.id" + on:             "rename one",
		"select m.id" + on:                   `primary key of table "person"`,
		"select m.token, p.id" + on:          "NOT NULL",
		"select m.ctid, p.id" + on:           "primary key",
		"select m.id a, m.id b, p.id" + on:   "select columns",
		"select m.id + 1 a, p.id" + on:       "two whole tables",
		senders + " limit 5":                 "do nothing else",
		senders + " join band on true":       "two whole tables",
		senders + " and random() < 0.5":      "volatile",
		senders + " and seen < now()":        "the time",
		senders + " and sent < 'today'":      "the time",
		senders + " and sent < current_date": "the time",
		senders + " and age = $1":            "parameter",
		senders + " and age in (select 1)":   "subquery",

		strings.Replace(senders, "join", "left join", 1):             "inner join",
		"select m.id a, p.id from message m, person p where age = 1": "reads both",
	} {
		wantFault(t, mail(fromOne, sql), "join_indexes[0].sql", words)
	}
	for path, index := range map[string]api.JoinIndex{
		"name":     {Name: "band", SQL: senders},
		"rows":     {Name: "x", SQL: senders, Rows: new(-1.0)},
		"sites[0]": {Name: "x", SQL: senders, Sites: []string{"moon"}},
	} {
		s := mail(fromOne)
		s.JoinIndexes = []api.JoinIndex{index}
		wantFault(t, s, "join_indexes[0]."+path, "")
	}
}

func TestJoinIndexTakesOverItsImportedTable(t *testing.T) {
	s := apart(mail(fromOne, senders))
	s.Schema += "create table pairs0 (message_id bigint, person_id int);"
	s.Tables = append(s.Tables, api.Table{Name: "pairs0", Sites: []string{"us"}, Rows: new(5e5)})
	nodes := nodesOf(mustPlan(t, s).Plans[0].Tree)
	if !slices.ContainsFunc(nodes, func(n *api.Node) bool { return n.Kind == api.JoinIndexKind && n.Site == "us" }) {
		t.Errorf("the index is not read at us: %+v", nodes)
	}
}
