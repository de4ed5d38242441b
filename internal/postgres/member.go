package postgres

import (
	"github.com/planfront/planfront/core/layout"
	"github.com/planfront/planfront/core/sitesql"
)

// member is a site that runs some of a plan's stages.
type member struct {
	*host
	// workers are the sessions that write to the workspace. The first also makes and removes it.
	workers []*session
	// links has a worker for each site that this one pulls from, by that
	// site's number, because postgres_fdw keeps its connections per session.
	links map[int]*session
	// runs has the session of each stage.
	runs map[string]*session
	// settings are those of the client that its sessions lack.
	settings []sitesql.Setting
	// touched is set once the workspace may exist.
	touched bool
}

// mostLocalWorkers caps a site's sessions for stages that pull nothing.
const mostLocalWorkers = 4

// newMember gives every pull and stage of a site its session, so that all can be opened at the start.
func newMember(h *host, layout *layout.Layout) *member {
	m := &member{host: h, links: map[int]*session{}, runs: map[string]*session{}}
	if layout.Single() {
		m.runs[layout.Stages[0].Name] = h.anchor
		return m
	}
	for _, source := range layout.Sources(h.Name) {
		m.links[source] = m.addWorker()
	}
	var locals []*session
	leaves := 0
	for _, stage := range layout.Stages {
		if stage.Site != h.Name {
			continue
		}
		switch pulls := layout.Pulls(stage); {
		case len(pulls) > 0:
			m.runs[stage.Name] = m.links[layout.Number(pulls[0].From)]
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

func (m *member) addWorker() *session {
	m.workers = append(m.workers, m.addSession())
	return m.workers[len(m.workers)-1]
}

// private returns what keeps a new object, such as "table t", from the other roles.
func (m *member) private(object string) []string {
	if m.grantees == "" {
		return nil
	}
	return []string{sitesql.Revoke(object, m.grantees)}
}
