package postgres

import (
	"errors"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/fdw"
)

// run is one execution of a plan.
type run struct {
	*fdw.Layout
	Options
	id runID
	// hosts are the client, and then the other sites that run a stage.
	hosts []*host

	// mu guards report and the callbacks.
	mu     sync.Mutex
	report Report
}

// host is a site during a run.
type host struct {
	Site
	// sessions holds all of them. The first also sets up and tears down.
	sessions []*session
	// links has a session for each site that this one pulls from, by that
	// site's number, because postgres_fdw keeps its connections per session.
	links map[int]*session
	// runs has the session of each stage.
	runs map[string]*session

	survey survey
	// touched is set once the workspace may exist.
	touched bool
}

// mostLocalSessions caps a site's sessions for stages that pull nothing.
const mostLocalSessions = 4

func newRun(layout *fdw.Layout, sites []Site, options Options) (*run, error) {
	if len(sites) == 0 {
		return nil, errors.New("there is no site to run on")
	}
	r := &run{Layout: layout, Options: options, id: runID(rand.Int64())}
	r.report = Report{Rows: map[string]int64{}, Counts: map[string][]api.KnownRows{}}
	var missing []error
	for _, name := range append([]string{sites[0].Name}, layout.Sites...) {
		site, err := findSite(sites, name)
		if err != nil {
			missing = append(missing, err)
		} else if r.host(name) == nil {
			r.hosts = append(r.hosts, newHost(site, layout))
		}
	}
	return r, errors.Join(missing...)
}

func (r *run) host(name string) *host {
	if i := slices.IndexFunc(r.hosts, func(h *host) bool { return h.Name == name }); i >= 0 {
		return r.hosts[i]
	}
	return nil
}

// newHost gives every pull and stage of a site its session, so that all can be opened at the start.
func newHost(site Site, layout *fdw.Layout) *host {
	h := &host{Site: site, links: map[int]*session{}, runs: map[string]*session{}}
	for _, source := range layout.Sources(site.Name) {
		h.links[source] = h.addSession()
	}
	var locals []*session
	leaves := 0
	for _, stage := range layout.Stages {
		if stage.Site != site.Name {
			continue
		}
		switch pulls := layout.Pulls(stage); {
		case len(pulls) > 0:
			h.runs[stage.Name] = h.links[layout.Number(pulls[0].From)]
		case len(stage.Inputs) > 0:
			h.runs[stage.Name] = h.runs[stage.Inputs[0]]
		default:
			if len(locals) < mostLocalSessions {
				locals = append(locals, h.addSession())
			}
			h.runs[stage.Name] = locals[leaves%mostLocalSessions]
			leaves++
		}
	}
	if len(h.sessions) == 0 {
		h.addSession()
	}
	return h
}

func (h *host) addSession() *session {
	s := &session{site: h.Site}
	h.sessions = append(h.sessions, s)
	return s
}

func (r *run) notice(message string) {
	if r.Notice != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.Notice(message)
	}
}
