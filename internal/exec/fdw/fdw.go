// Package fdw is the transport that moves rows from server to server, through postgres_fdw.
//
// A plan of several stages needs a workspace at each of its sites: see sitesql.Workspace.
// A plan of one is a single read-only transaction, and leaves nothing on its connection.
package fdw

import (
	"math/rand/v2"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/sitesql"
	"github.com/planfront/planfront/internal/exec"
	"github.com/planfront/planfront/internal/postgres"
)

// Transport is an exec.Transport.
type Transport struct {
	postgres.Sites
	// Servers names, by site, a foreign server that leads to it. The user has made
	// it, and a user mapping, at each site that reads from that one.
	Servers map[string]string
	// SendPasswords lets a run put a site's password into user mappings at the sites that read from it.
	SendPasswords bool
}

// Via is api.ViaFDW.
func (Transport) Via() api.Transport { return api.ViaFDW }

// Refusal turns down a site that can hold no workspace.
func (Transport) Refusal(site exec.Site) error {
	switch h := site.(*postgres.Host); {
	case h.Login().Shared:
		return exec.Unfit("site %q is behind a connection pooler, where postgres_fdw would leave its settings to other clients; "+
			"connect to the server itself, or say --session-pooled %[1]s if the pooler is in session mode", h.Name)
	case h.ReadOnly:
		return exec.Unfit("site %q is read-only, and a plan of several stages makes tables there; connect to a primary, as a user that may write", h.Name)
	}
	return nil
}

// execution is an exec.Execution.
type execution struct {
	exec.Plan
	transport Transport
	id        runID
	workspace sitesql.Workspace
	// members are the plan's sites, by their numbers.
	members []*member
	// shapes has each stage's, by its name. It is filled in when the stage has run.
	shapes map[string]*shape
}

// Execution gives the run a random name, so that runs do not collide.
func (t Transport) Execution(plan exec.Plan) exec.Execution {
	id := runID(rand.Int64())
	e := &execution{Plan: plan, transport: t, id: id, workspace: id.workspace(), shapes: map[string]*shape{}}
	for _, name := range plan.Sites {
		e.members = append(e.members, newMember(plan.At[name].(*postgres.Host), plan.Layout))
	}
	for _, stage := range plan.Stages {
		e.shapes[stage.Name] = new(shape)
	}
	return e
}

func (e *execution) member(site string) *member { return e.members[e.Number(site)] }
