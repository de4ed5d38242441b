package exec_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/exec"
	"github.com/planfront/planfront/internal/pick"
)

// optimizer is the real one.
type optimizer struct{}

func (optimizer) Optimize(ctx context.Context, s api.Scenario) (*api.Result, error) {
	return core.Optimize(ctx, s, core.Options{})
}

// offer is a planner whose plans are given.
type offer struct{ front []api.Plan }

func (o offer) Optimize(context.Context, api.Scenario) (*api.Result, error) {
	return &api.Result{Plans: o.front}, nil
}

// via is a plan whose first stage is named after its site.
func via(site string) api.Plan {
	return api.Plan{Name: "gather at " + site, Stages: []api.Stage{stage(site, site), stage("last", "eu", site)}}
}

// shop has orders at near and at far, to which the link is slow.
type shop struct {
	*fake
	exec.Runner
	out    output
	events []string
}

func newShop(t *testing.T, planner exec.Planner) *shop {
	s := &shop{fake: newFake(t, "eu", "near", "far")}
	s.tables = map[string][]string{"eu": {"region"}, "near": {"orders"}, "far": {"orders"}}
	s.Runner = exec.Runner{Transport: s.fake, Planner: planner, Observe: func(event exec.Event) {
		switch e := event.(type) {
		case exec.Warning:
			if strings.HasSuffix(e.Message, "planning without it") {
				s.events = append(s.events, e.Message)
			}
		case exec.PassedOver:
			s.events = append(s.events, fmt.Sprintf("not %s: %v", e.Name, e.Reason))
		case exec.PlanStarted:
			s.events = append(s.events, e.Name+" from "+e.Plan.Stages[0].Site)
		case exec.Retrying:
			s.events = append(s.events, fmt.Sprintf("again: %v", e.Reason))
		}
	}}
	return s
}

func (s *shop) query(t *testing.T, sql string) error {
	slow := api.LinkQuality{LatencyMS: new(900.0)}
	_, err := s.Query(t.Context(), api.Scenario{
		SQL: sql, Schema: "create table region (id int); create table orders (id int)",
		Sites:  []api.Site{{Name: "eu"}, {Name: "near"}, {Name: "far"}},
		Links:  []api.Link{{From: "far", To: "eu", LinkQuality: slow}, {From: "far", To: "near", LinkQuality: slow}},
		Tables: []api.Table{{Name: "region", Sites: []string{"eu"}}, {Name: "orders", Sites: []string{"near", "far"}}},
	}, &s.out)
	return err
}

func (s *shop) story() string { return strings.Join(s.events, " | ") }

// failAt makes the stages at a site fail, so many times.
func (s *shop) failAt(site string, times int, err error) {
	s.before = func(_ context.Context, task exec.Task) error {
		if task.Site != site || times == 0 {
			return nil
		}
		times--
		return err
	}
}

const countOrders, nearIsLost = "select count(*) from orders", `cannot reach site "near": it was stopped; planning without it`

func TestFailover(t *testing.T) {
	for name, c := range map[string]struct {
		arrange func(*shop)
		story   string
	}{
		"all are up":    {func(*shop) {}, "Plan 1 from near"},
		"down at first": {func(s *shop) { s.stop("near") }, nearIsLost + " | Plan 1 from far"},
		"lost in the survey": {func(s *shop) {
			s.answer = func(site, _ string) (string, error) { return "[]", map[string]error{"near": downError("near")}[site] }
		}, nearIsLost + " | Plan 1 from far"},
		"lost in a stage": {func(s *shop) {
			s.before = func(ctx context.Context, task exec.Task) error {
				if task.Site == "near" {
					s.stop("near")
					<-ctx.Done()
				}
				return ctx.Err()
			}
		}, "Plan 1 from near | " + nearIsLost + " | Plan 1 from far"},
	} {
		s := newShop(t, optimizer{})
		c.arrange(s)
		want(t, name, s.query(t, countOrders), "<nil>")
		want(t, name, s.story(), c.story)
	}
}

func TestFailoverNamesTheTableWithoutACopy(t *testing.T) {
	s := newShop(t, optimizer{})
	s.stop("near")
	s.stop("far")
	want(t, "error", s.query(t, countOrders), `cannot reach site "near": it was stopped
cannot reach site "far": it was stopped
table "orders" has no replica at a live site`)
	want(t, "a query that does without them", s.query(t, "table region"), "<nil>")
}

func TestAPlanAtASiteThatIsDownIsNotTriedForEver(t *testing.T) {
	s := newShop(t, offer{front: []api.Plan{via("near")}})
	s.stop("near")
	want(t, "down", exec.DownSites(s.query(t, countOrders)), `[cannot reach site "near": it was stopped]`)
}

func TestPlansThatCannotRunArePassedOver(t *testing.T) {
	refused := via("eu")
	refused.Refusal = "it sorts under another locale"
	both := []api.Plan{via("near"), via("far")}
	for name, c := range map[string]struct {
		offer   offer
		arrange func(*shop)
		story   string
	}{
		"by the planner":   {offer{front: []api.Plan{refused, via("far")}}, func(*shop) {}, "not Plan 1: it sorts under another locale | Plan 2 from far"},
		"by the transport": {offer{front: both}, func(s *shop) { s.refused = []string{"near"} }, `not Plan 1: site "near" is a standby | Plan 2 from far`},
		"by a site": {offer{front: both}, func(s *shop) { s.failAt("near", 9, serverError("42883")) },
			"Plan 1 from near | again: stage near: SQLSTATE 42883 | not Plan 1: stage near: SQLSTATE 42883 | Plan 2 from far"},
	} {
		s := newShop(t, c.offer)
		c.arrange(s)
		want(t, name, s.query(t, countOrders), "<nil>")
		want(t, name, s.story(), c.story)
		want(t, name, &s.out, "stage: far last")
	}
}

func TestAPlanThatIsPickedByNumberRunsOrIsRefused(t *testing.T) {
	s := newShop(t, offer{front: []api.Plan{via("near"), via("far")}})
	s.refused = []string{"near"}
	s.Pick, _ = pick.Parse("1")
	want(t, "error", s.query(t, countOrders), "site \"near\" is a standby\nOr try --pick 2.")
	want(t, "set-ups", s.called("set up"), "")
}

func TestWhichFailuresAreRetried(t *testing.T) {
	for name, c := range map[string]struct {
		failure  error
		times    int
		passedOn bool
		attempts int
		fails    bool
	}{
		"a changed table":       {failure: errDDL, times: 2, attempts: 3},
		"a changed type":        {failure: fmt.Errorf("mood%w", exec.ErrChanged), times: 1, attempts: 2},
		"changes without end":   {failure: errDDL, times: 99, attempts: 6, fails: true},
		"the query's own":       {failure: serverError("22012"), times: 1, attempts: 1, fails: true},
		"a change after output": {failure: errDDL, times: 1, passedOn: true, attempts: 1, fails: true},
		"a loss after output":   {failure: downError("near"), times: 1, passedOn: true, attempts: 1, fails: true},
	} {
		s := newShop(t, offer{front: []api.Plan{via("near")}})
		s.failAt("near", c.times, c.failure)
		s.out.passedOn = c.passedOn
		err := s.query(t, countOrders)
		if attempts := strings.Count(s.called("open"), "eu"); attempts != c.attempts || errors.Is(err, c.failure) != c.fails || (err != nil) != c.fails {
			t.Errorf("%s: %d attempts, and %v", name, attempts, err)
		}
	}
}

func TestOnlyFaultsOfTheGivenScenarioPointIntoIt(t *testing.T) {
	for sql, given := range map[string]bool{"select from from": true, "select nothing from orders": false} {
		err := newShop(t, optimizer{}).query(t, sql)
		if !errors.As(err, new(*api.Error)) || errors.As(err, new(exec.ScenarioError)) != given {
			t.Errorf("%s: %#v", sql, err)
		}
	}
}
