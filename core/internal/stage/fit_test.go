package stage_test

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/ops/optimize"
	"github.com/planfront/planfront/core/internal/opt"
	"github.com/planfront/planfront/core/internal/stage"
)

// scenario has a table at each of the sites. The first is the client.
func scenario(sql string) api.Scenario {
	s := api.Scenario{SQL: sql, Schema: "create type mood as enum ('sad', 'glad');", Stages: true, Sites: []api.Site{
		{Name: "client", Encoding: "UTF8", Locale: "C", Collation: "C"},
		{Name: "alike", Encoding: "UTF8", Locale: "C", Collation: "C"},
		{Name: "german", Encoding: "UTF8", Locale: "icu de", Collation: "de-x-icu"},
		{Name: "swedish", Encoding: "UTF8", Locale: "icu sv", Collation: "sv-x-icu"},
		{Name: "nameless", Encoding: "UTF8", Locale: "de_DE/C"},
		{Name: "latin", Encoding: "LATIN1", Locale: "C", Collation: "C"},
		{Name: "bytes", Encoding: "SQL_ASCII", Locale: "C", Collation: "C"},
	}}
	for _, site := range s.Sites {
		s.Schema += "create table " + site.Name +
			` (id int, word text, short varchar(9), fixed text collate "C", words text[], mood mood, doc jsonb, pairs hstore, day date, moment timestamptz);`
		s.Tables = append(s.Tables, api.Table{Name: site.Name, Sites: []string{site.Name}})
	}
	return s
}

// TestFit reads testdata/fit.txtar. Each section is named after a site, and has paragraphs of a query and
// what holds of the plan that runs it there: "+" and a text that it has, "-" and one that it lacks, or "!" and words of its refusal.
func TestFit(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/fit.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range archive.Files {
		site, _, _ := strings.Cut(section.Name, ":")
		for paragraph := range strings.SplitSeq(strings.TrimSpace(string(section.Data)), "\n\n") {
			query, claims, _ := strings.Cut(paragraph, "\n")
			plan := planAt(t, site, query)
			for claim := range strings.SplitSeq(claims, "\n") {
				sign, text, _ := strings.Cut(claim, " ")
				if !holds(plan, sign, text) {
					t.Errorf("at %s, %s\nwant %s\ngot %s%s", site, query, claim, plan.Refusal, spelled(plan))
				}
			}
		}
	}
}

// planAt returns the plan that runs all but its scans at a site, from a search that takes no heed of what sites can run.
// It also checks that one which does heed them offers that plan just if it can be fitted, and no plan that cannot.
func planAt(t *testing.T, site, query string) api.Plan {
	s := scenario(query)
	search := func(heeding bool) (*opt.Front, error) {
		q, err := optimize.Prepare(t.Context(), s, api.DefaultLimits(), nil)
		if err != nil {
			t.Fatal(query, err)
		}
		problem := q.Problem
		if !heeding {
			bound := problem.Query
			bound.Root = problem.Written
			problem, _ = opt.Prepare(t.Context(), opt.Input{Query: bound, Network: problem.Network, Scenario: &s})
		}
		at, _ := problem.Network.SiteNamed(site)
		return problem.Search(t.Context(), opt.Options{Limits: api.DefaultLimits(), Baselines: []catalog.SiteID{at}})
	}
	heedless, err := search(false)
	if err != nil {
		t.Fatal(query, err)
	}
	stages, refusal := stage.Cut(heedless.Baselines[0])
	if front, err := search(true); err != nil && refusal == nil {
		t.Errorf("%s runs at %s, but: %v", query, site, err)
	} else if err == nil {
		checkFront(t, query, front, refusal == nil)
	}
	if refusal != nil {
		return api.Plan{Refusal: refusal.Error()}
	}
	return api.Plan{Stages: stages}
}

func checkFront(t *testing.T, query string, front *opt.Front, hasBaseline bool) {
	if hasBaseline && front.Baselines[0] == nil {
		t.Errorf("%s: the search leaves out a plan that can run", query)
	}
	for _, plan := range append(front.Plans, front.Baselines...) {
		if plan == nil {
			continue
		}
		// No choice of sites tells what these queries mean.
		if _, err := stage.Cut(plan); err != nil && !strings.Contains(err.Error(), "as written") && !strings.Contains(err.Error(), "a time or a text") {
			t.Errorf("%s: the search offers a plan that is refused: %v", query, err)
		}
	}
}

func holds(plan api.Plan, sign, text string) bool {
	if sign == "!" {
		return strings.Contains(plan.Refusal, text)
	}
	return plan.Refusal == "" && strings.Contains(spelled(plan), text) == (sign == "+")
}

// spelled returns the stages on one line, each with what it asks of the client.
func spelled(plan api.Plan) string {
	var parts []string
	for _, stage := range plan.Stages {
		parts = append(parts, strings.Fields(stage.SQL)...)
		for _, value := range stage.Session {
			parts = append(parts, "["+value.Setting+" = "+value.SQL+"]")
		}
	}
	return strings.Join(parts, " ")
}
