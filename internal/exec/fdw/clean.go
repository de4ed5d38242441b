package fdw

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/core/sitesql"
	"github.com/planfront/planfront/internal/exec"
	"github.com/planfront/planfront/internal/parallel"
	"github.com/planfront/planfront/internal/postgres"
)

// runID names a run's workspaces. It is also the key of an advisory lock that
// the run's sessions share, so a workspace whose lock is free was abandoned.
type runID int64

const listWorkspaces = "select nspname from pg_namespace where nspname ~ '^" + sitesql.WorkspacePrefix + "[0-9a-f]{16}$' " +
	"and pg_has_role(nspowner, 'usage') and obj_description(oid, 'pg_namespace') = " + sitesql.WorkspaceMark

func (id runID) workspace() sitesql.Workspace { return sitesql.WorkspaceOf(int64(id)) }

func (id runID) hold() string { return fmt.Sprintf("select pg_advisory_lock_shared(%d)", id) }

// runIDs reads the result of listWorkspaces.
func runIDs(result *pgconn.Result) []runID {
	var ids []runID
	for _, name := range postgres.FirstColumn(result) {
		if id, err := strconv.ParseInt(strings.TrimPrefix(name, sitesql.WorkspacePrefix), 16, 64); err == nil {
			ids = append(ids, runID(id))
		}
	}
	return ids
}

// removeIfAbandoned drops a workspace and its foreign servers, unless its run is alive.
func (id runID) removeIfAbandoned(ctx context.Context, s *postgres.Session) (removed bool, err error) {
	workspace := id.workspace()
	results, err := s.Exec(ctx,
		fmt.Sprintf("select pg_try_advisory_xact_lock(%d) and to_regnamespace('%s') is not null", id, workspace),
		fmt.Sprintf("select substring(srvname from '^%s_([0-9]{1,9})$') from pg_foreign_server where starts_with(srvname, '%[1]s')", workspace))
	if err != nil || postgres.FirstColumn(results[0])[0] != "t" {
		return false, err
	}
	var servers []int
	for _, text := range postgres.FirstColumn(results[1]) {
		if number, err := strconv.Atoi(text); err == nil {
			servers = append(servers, number)
		}
	}
	// Another site may still be pulling from it. A later sweep will do.
	_, err = s.Exec(ctx, append([]string{"set local lock_timeout = '5s'"}, workspace.Drop(servers)...)...)
	return err == nil, err
}

// Sweep is what Clean found at a site.
type Sweep struct {
	// Removed names the schemas that were dropped, and Running those that a live run still uses.
	Removed, Running []string
}

// Clean removes what killed runs left at a site, as far as it belongs to the site's user.
func Clean(ctx context.Context, site postgres.Site) (sweep Sweep, err error) {
	s := site.Session(ctx)
	if err := s.Open(ctx); err != nil {
		return sweep, err
	}
	defer s.Close()
	results, err := s.Exec(ctx, listWorkspaces)
	if err != nil {
		return sweep, err
	}
	for _, id := range runIDs(results[0]) {
		switch removed, failure := id.removeIfAbandoned(ctx, s); {
		case failure != nil:
			err = errors.Join(err, failure)
		case removed:
			sweep.Removed = append(sweep.Removed, string(id.workspace()))
		default:
			sweep.Running = append(sweep.Running, string(id.workspace()))
		}
	}
	return sweep, err
}

// sweep removes what killed runs left at a site.
func (e *execution) sweep(ctx context.Context, m *member, ids []runID) {
	for _, id := range ids {
		if id == e.id {
			continue
		}
		removed, err := id.removeIfAbandoned(ctx, m.workers[0])
		if err != nil {
			e.Warn(fmt.Sprintf("cannot remove %s, which an earlier run left: %v", id.workspace(), err))
		} else if removed {
			e.Warn(fmt.Sprintf("removed %s, which an earlier run left at site %q", id.workspace(), m.Name))
		}
	}
}

// TearDown drops the workspaces. A site where that cannot even be tried has gone down.
func (e *execution) TearDown(diagnose bool) error {
	return parallel.Each(e.members, func(m *member) error {
		if !m.touched && !diagnose {
			return nil
		}
		// A session's transaction, or its postgres_fdw's, could hold what is to be dropped.
		s := m.Leader
		for i, worker := range m.workers {
			if i == 0 && worker.Opened() {
				s = worker
			} else {
				worker.Close()
			}
		}
		statements := []string{"set local lock_timeout = '30s'", "set local client_min_messages = warning"}
		if m.touched {
			statements = append(statements, e.workspace.Drop(e.Sources(m.Name))...)
		}
		err := s.CleanUp(statements...)
		if err != nil && m.touched {
			e.Warn(fmt.Sprintf("the schema %s may be left at site %q; planfront clean removes it", e.workspace, m.Name))
		}
		if _, down := errors.AsType[*exec.DownError](err); down {
			return err
		}
		return nil
	})
}
