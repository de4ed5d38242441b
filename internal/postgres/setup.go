package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/internal/fdw"
)

// survey is what a run learns of a site before it changes anything.
type survey struct {
	collation string
	// settings has the values of fdw.Settings.
	settings  []string
	leftovers []runID
}

// setUp opens every connection, the sites' own included, so that a site out of
// reach is found before any work is done.
func (r *run) setUp(ctx context.Context) error {
	if err := each(r.hosts, func(h *host) error { return h.open(ctx) }); err != nil {
		return err
	}
	if err := r.checkCollations(); err != nil {
		return err
	}
	return each(r.hosts, func(h *host) error {
		r.sweep(ctx, h)
		if r.Number(h.Name) < 0 {
			return nil
		}
		if !r.Single() {
			if err := r.makeWorkspace(ctx, h); err != nil {
				return err
			}
		}
		return each(h.sessions, func(s *session) error { return r.prepare(ctx, h, s) })
	})
}

func (h *host) open(ctx context.Context) error {
	if err := each(h.sessions, func(s *session) error { return s.open(ctx) }); err != nil {
		if down := DownSites(err); len(down) > 0 {
			return down[0]
		}
		return err
	}
	settings := "select current_setting(name) from unnest('{" + strings.Join(fdw.Settings(), ",") + "}'::text[]) name"
	results, err := h.sessions[0].exec(ctx, "select "+fdw.Collation, settings, listWorkspaces)
	if err != nil {
		return err
	}
	h.survey = survey{collation: firstColumn(results[0])[0], settings: firstColumn(results[1]), leftovers: runIDs(results[2])}
	return nil
}

func firstColumn(result *pgconn.Result) []string {
	var values []string
	for _, row := range result.Rows {
		values = append(values, string(row[0]))
	}
	return values
}

func (r *run) checkCollations() error {
	client := r.hosts[0]
	for _, stage := range r.Stages {
		if h := r.host(stage.Site); stage.Collates && h.survey.collation != client.survey.collation {
			return fmt.Errorf("stage %s sorts text or changes its case at site %q, whose collation (%s) differs from that of the client %q (%s), "+
				"so its rows could be wrong; pick a plan that does this at the client",
				stage.Name, h.Name, h.survey.collation, client.Name, client.survey.collation)
		}
	}
	return nil
}

// sweep removes what killed runs left at a site.
func (r *run) sweep(ctx context.Context, h *host) {
	for _, id := range h.survey.leftovers {
		switch removed, err := id.removeIfAbandoned(ctx, h.sessions[0]); {
		case err != nil:
			r.notice(fmt.Sprintf("cannot remove %s, which an earlier run left: %v", id.workspace(), err))
		case removed:
			r.notice(fmt.Sprintf("removed %s, which an earlier run left at site %q", id.workspace(), h.Name))
		}
	}
}

func (r *run) makeWorkspace(ctx context.Context, h *host) error {
	workspace := r.id.workspace()
	statements := []string{r.id.hold(), "set local synchronous_commit = off", workspace.Create(), r.id.mark()}
	passwords := map[int]string{}
	for _, number := range r.Sources(h.Name) {
		source := r.host(r.Sites[number])
		statements = append(statements,
			workspace.CreateServer(number, source.serverOptions()...),
			workspace.CreateMapping(number, fdw.Literal(source.config.User)),
			fmt.Sprintf("create foreign table %s () server %s", r.probe(number), workspace.Server(number)))
		if source.config.Password != "" {
			passwords[number] = source.config.Password
		}
	}
	h.touched = true
	return advise(h.sessions[0].execWithPasswords(ctx, statements, workspace, passwords))
}

// probe names a foreign table that stands for nothing.
func (r *run) probe(source int) string {
	return r.id.workspace().Table(fdw.Name(fmt.Sprint("@", source)))
}

// execWithPasswords runs the statements and then gives user mappings their
// passwords. A server logs statements, and their parameters too, but not the
// data of a COPY, nor what a block executes unless that fails.
func (s *session) execWithPasswords(ctx context.Context, statements []string, workspace fdw.Workspace, passwords map[int]string) error {
	if len(passwords) == 0 {
		_, err := s.exec(ctx, statements...)
		return err
	}
	var data, block strings.Builder
	for number, password := range passwords {
		fmt.Fprintf(&data, "%d\t%x\n", number, password)
		fmt.Fprintf(&block, "execute format('%s', (select convert_from(decode(hex, 'hex'), 'UTF8') from pg_temp.passwords where site = %d)); ",
			workspace.AddPassword(number, "%L"), number)
	}
	statements = append(statements,
		"create temporary table passwords (site int, hex text) on commit drop",
		"copy pg_temp.passwords from stdin",
		"do $$ begin "+block.String()+"exception when others or query_canceled then raise '%', sqlerrm; end $$")
	_, err := s.conn.CopyFrom(ctx, strings.NewReader(data.String()), batch(statements))
	return s.describe(err)
}

// prepare gives a session the client's settings and, if it pulls, its connection.
func (r *run) prepare(ctx context.Context, h *host, s *session) error {
	statements := append(fdw.Prepare(), stopWhenAbandoned)
	for i, name := range fdw.Settings() {
		if value := r.hosts[0].survey.settings[i]; value != h.survey.settings[i] {
			statements = append(statements, fmt.Sprintf("set %s = %s", name, fdw.Literal(value)))
		}
	}
	if !r.Single() {
		statements = append(statements, r.id.hold(), r.id.workspace().Enter())
	}
	for source, link := range h.links {
		if link == s {
			// A scan connects even if it never reads.
			_, err := s.exec(ctx, append(statements, "select from "+r.probe(source)+" where (select false)")...)
			return adviseLink(err, r.Sites[source])
		}
	}
	_, err := s.exec(ctx, statements...)
	return err
}

// stopWhenAbandoned ends a killed run's queries, where the server can: from version 14, on Linux.
const stopWhenAbandoned = "select set_config(name, '1s', false) from pg_settings " +
	"where name = 'client_connection_check_interval' and version() ~ 'linux'"

// The SQLSTATEs that have advice.
const (
	undefinedObject       = "42704"
	insufficientPrivilege = "42501"
	readOnlyTransaction   = "25006"
	cannotConnect         = "08001"
	passwordRequired      = "2F003"
)

func sqlState(err error) string {
	if fault, ok := errors.AsType[*pgconn.PgError](err); ok {
		return fault.Code
	}
	return ""
}

func advise(err error) error {
	switch sqlState(err) {
	case undefinedObject:
		return fmt.Errorf("%w; a superuser must run CREATE EXTENSION postgres_fdw in that database", err)
	case insufficientPrivilege:
		return fmt.Errorf("%w; the user needs CREATE and TEMPORARY on the database, and USAGE on the foreign data wrapper postgres_fdw", err)
	case readOnlyTransaction:
		return fmt.Errorf("%w; a plan of several stages needs to create tables there", err)
	}
	return err
}
