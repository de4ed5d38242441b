package exec_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/exec"
)

// counter is the real optimizer, and keeps the schemas that it was given.
type counter struct {
	optimizer
	schemas *[]string
}

func (c counter) Optimize(ctx context.Context, s api.Scenario) (*api.Result, error) {
	*c.schemas = append(*c.schemas, s.Schema)
	return c.optimizer.Optimize(ctx, s)
}

// imported is what the shop's sites import as.
func imported(sql string) api.Scenario {
	return api.Scenario{
		SQL: sql, SearchPath: []string{"public"}, Schema: "create table orders (\n  id integer\n);\ncreate table region (\n  id integer\n);\n",
		Sites:  []api.Site{{Name: "eu", Database: "eu", Encoding: "UTF8"}, {Name: "near", Database: "near", Encoding: "UTF8"}, {Name: "far", Database: "far", Encoding: "UTF8"}},
		Tables: []api.Table{{Name: "orders", Rows: new(100.0), Sites: []string{"near", "far"}}, {Name: "region", Rows: new(100.0), Sites: []string{"eu"}}},
	}
}

func TestThePlanMadeWhileConnectingIsKeptOnlyIfNothingHasChanged(t *testing.T) {
	for name, c := range map[string]struct {
		change   func(*shop, *api.Scenario)
		searches int
		story    string
	}{
		"nothing":        {func(*shop, *api.Scenario) {}, 1, "Plan 1 from near"},
		"a dropped copy": {func(s *shop, _ *api.Scenario) { s.tables["near"] = nil }, 2, "Plan 1 from far"},
		"a dropped NOT NULL": {func(_ *shop, saved *api.Scenario) {
			saved.Schema = strings.ReplaceAll(saved.Schema, "integer", "integer not null")
		}, 2, "Plan 1 from near"},
	} {
		var schemas []string
		s, saved := newShop(t, counter{schemas: &schemas}), imported(countOrders)
		c.change(s, &saved)
		_, err := s.Query(t.Context(), saved, &s.out)
		want(t, name, err, "<nil>")
		want(t, name, s.story(), c.story)
		want(t, name, s.called("ask"), "ask eu, ask far, ask near")
		if len(schemas) != c.searches || strings.Contains(schemas[len(schemas)-1], "not null") {
			t.Errorf("%s: planned on %q", name, schemas)
		}
	}
}

func TestAUsersOperatorIsAskedForThoughTheScenarioExpectsNone(t *testing.T) {
	s := newShop(t, optimizer{})
	s.answer = func(site, query string) (string, error) {
		if strings.HasPrefix(query, builtInQuery) {
			return fmt.Sprint(site != "far")[:1], nil
		}
		s.note("defined at %s: %t", site, strings.Contains(query, "'+'"))
		return "[]", nil
	}
	_, err := s.Query(t.Context(), imported("select id + 1 from orders"), &s.out)
	want(t, "error", err, "<nil>")
	want(t, "questions", s.called("defined"), "defined at eu: true, defined at far: true, defined at near: true")
}

func TestOnlyGuessesThatMayHaveDecidedThePlanAreTold(t *testing.T) {
	const large = 1e7
	for name, c := range map[string]struct {
		arrange func(*api.Scenario)
		warning string
	}{
		"little traffic": {func(*api.Scenario) {}, ""},
		"much traffic":   {func(s *api.Scenario) { s.Tables[0].Rows = new(large) }, "100 Mbit/s"},
		"over measured links": {func(s *api.Scenario) {
			fast := api.LinkQuality{Mbps: new(1000.0)}
			s.Tables[0].Rows, s.Links = new(large), []api.Link{{From: "eu", To: "near", LinkQuality: fast}, {From: "eu", To: "far", LinkQuality: fast}}
		}, ""},
		"picked by traffic": {func(s *api.Scenario) {
			s.Tables[0].Rows, s.Objectives = new(large), []api.Objective{api.Network, api.Money}
		}, ""},
		"picked by money":       {func(s *api.Scenario) { s.Objectives, s.DefaultLink.USDPerGB = []api.Objective{api.Money}, new(0.1) }, "usd_per_hour"},
		"a function of its own": {func(s *api.Scenario) { s.SQL = "select sinh(id) from orders" }, ""},
		"tables kept apart":     {func(s *api.Scenario) { s.SQL, s.Tables = "table near.public.orders", s.Tables[1:] }, ""},
	} {
		s, saved := newShop(t, optimizer{}), imported("table orders")
		c.arrange(&saved)
		var warnings []string
		s.Observe = func(event exec.Event) {
			if w, isWarning := event.(exec.Warning); isWarning {
				warnings = append(warnings, w.Message)
			}
		}
		_, err := s.Query(t.Context(), saved, &s.out)
		if err != nil || len(warnings) != min(len(c.warning), 1) || !strings.Contains(fmt.Sprint(warnings), c.warning) {
			t.Errorf("%s: got %v and %q", name, err, warnings)
		}
	}
}

// distant takes longer to connect than any search does, by a synctest's clock.
type distant struct{ *fake }

func (d distant) Open(ctx context.Context, name string) (exec.Site, error) {
	time.Sleep(time.Second)
	return d.fake.Open(ctx, name)
}

func TestSessionValuesComeWithTheSurvey(t *testing.T) {
	// A value that fails there is left for the plan that needs it.
	for failures, asked := range []string{"ask eu, ask far, ask near", "ask eu, ask eu, ask far, ask near"} {
		synctest.Test(t, func(t *testing.T) {
			s, reads := newShop(t, optimizer{}), 0
			s.Transport = distant{s.fake}
			s.answer = func(_, query string) (string, error) {
				if strings.HasPrefix(query, builtInQuery) {
					return "t", nil
				}
				reads++
				if reads <= failures {
					return "", serverError("42704")
				}
				return `{"planfront.value_1": "noon"}`, nil
			}
			s.before = func(_ context.Context, task exec.Task) error {
				s.note("set %v", task.Settings)
				return nil
			}
			_, err := s.Query(t.Context(), imported("select now() from orders"), &s.out)
			want(t, "error", err, "<nil>")
			want(t, "questions", s.called("ask"), asked)
			want(t, "reads", reads, fmt.Sprint(1+failures))
			want(t, "settings", s.called("set ["), "set [{planfront.value_1 noon}]")
		})
	}
}
