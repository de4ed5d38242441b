package fdw

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/planfront/planfront/core/layout"
	"github.com/planfront/planfront/core/sitesql"
	"github.com/planfront/planfront/internal/parallel"
	"github.com/planfront/planfront/internal/postgres"
)

// member is a site that runs some of a plan's stages.
type member struct {
	*postgres.Host
	// workers are the sessions that write to the workspace. The first also makes and removes it.
	workers []*postgres.Session
	// links has a worker for each site that this one pulls from, by that
	// site's number, because postgres_fdw keeps its connections per session.
	links map[int]*postgres.Session
	// runs has the session of each stage.
	runs map[string]*postgres.Session
	// pending counts its stages that have not ended.
	pending atomic.Int32
	// grantees is the value of sitesql.Grantees.
	grantees string
	// touched is set once the workspace may exist.
	touched bool
}

// mostLocalWorkers caps a site's sessions for stages that pull nothing.
const mostLocalWorkers = 4

// newMember gives every pull and stage of a site its session, so that all can be opened at the start.
func newMember(h *postgres.Host, plan *layout.Layout) *member {
	m := &member{Host: h, links: map[int]*postgres.Session{}, runs: map[string]*postgres.Session{}}
	if plan.Single() {
		m.runs[plan.Stages[0].Name] = h.Leader
		m.pending.Add(1)
		return m
	}
	for _, source := range plan.Sources(h.Name) {
		m.links[source] = m.addWorker()
	}
	var locals []*postgres.Session
	leaves := 0
	for _, stage := range plan.Stages {
		if stage.Site != h.Name {
			continue
		}
		m.pending.Add(1)
		switch pulls := plan.Pulls(stage); {
		case len(pulls) > 0:
			m.runs[stage.Name] = m.links[plan.Number(pulls[0].From)]
		case len(stage.Inputs) > 0:
			m.runs[stage.Name] = m.runs[stage.Inputs[0]]
		default:
			if len(locals) < mostLocalWorkers {
				locals = append(locals, m.addWorker())
			}
			m.runs[stage.Name] = locals[leaves%mostLocalWorkers]
			leaves++
		}
	}
	return m
}

// open connects the workers. Meanwhile the leader has time for a question.
func (m *member) open(ctx context.Context) error {
	return parallel.Each(slices.Concat(m.workers, []*postgres.Session{m.Leader}), func(s *postgres.Session) error {
		if s != m.Leader {
			return s.Open(ctx)
		}
		answers, err := m.Ask(ctx, "select "+sitesql.Grantees+" g")
		if err == nil {
			m.grantees = answers[0]
		}
		return err
	})
}

func (m *member) addWorker() *postgres.Session {
	m.workers = append(m.workers, m.AddSession())
	return m.workers[len(m.workers)-1]
}

// undoNeutral puts, before a stage's settings, those that take a worker from sitesql.Neutral back to the login's.
func (m *member) undoNeutral(settings []sitesql.Setting) []sitesql.Setting {
	var undo []sitesql.Setting
	for _, neutral := range sitesql.Neutral() {
		if own, matters := m.Login().Settings[neutral.Name]; matters && own != neutral.Value {
			undo = append(undo, sitesql.Setting{Name: neutral.Name, Value: own})
		}
	}
	return append(undo, settings...)
}

// private returns what keeps a new object, such as "table t", from the other roles.
func (m *member) private(object string) []string {
	if m.grantees == "" {
		return nil
	}
	return []string{sitesql.Revoke(object, m.grantees)}
}
