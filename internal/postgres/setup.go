package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/sitesql"
)

// setUp opens every connection, the sites' own included, so that a site out of
// reach is found before any work is done.
func (r *run) setUp(ctx context.Context) error {
	if err := r.readClientSession(ctx); err != nil {
		return err
	}
	for _, h := range r.hosts {
		if r.Number(h.Name) < 0 {
			go h.close()
		}
	}
	return each(r.members, func(m *member) error {
		if err := r.adoptSettings(ctx, m); err != nil || r.Single() {
			return err
		}
		if err := each(m.workers, func(s *session) error { return s.open(ctx) }); err != nil {
			return err
		}
		if err := r.makeWorkspace(ctx, m); err != nil {
			return err
		}
		return each(m.workers, func(s *session) error { return r.prepare(ctx, m, s) })
	})
}

func (r *run) makeWorkspace(ctx context.Context, m *member) error {
	workspace := r.id.workspace()
	statements := slices.Concat([]string{r.id.hold(), "set local synchronous_commit = off"},
		workspace.Create(), m.private("schema "+string(workspace)), []string{workspace.Mark()})
	passwords := map[int]string{}
	for _, number := range r.Sources(m.Name) {
		source := r.members[number]
		if r.Servers[source.Name] != "" {
			continue
		}
		statements = append(statements,
			workspace.CreateServer(number, source.serverOptions(!source.pooled)...), workspace.CreateMapping(number, sitesql.Literal(source.config.User)))
		if r.SendPasswords && source.config.Password != "" {
			passwords[number] = source.config.Password
		}
	}
	m.touched = true
	return adviseSetUp(m.workers[0].execWithPasswords(ctx, statements, workspace, passwords))
}

// server names the foreign server that leads to a site.
func (r *run) server(site string) string {
	if own := r.Servers[site]; own != "" {
		return sitesql.Name(own)
	}
	return r.id.workspace().Server(r.Number(site))
}

// execWithPasswords runs the statements and then gives user mappings their
// passwords. A server logs statements, and their parameters too, but not the
// data of a COPY, nor what a block executes unless that fails.
func (s *session) execWithPasswords(ctx context.Context, statements []string, workspace sitesql.Workspace, passwords map[int]string) error {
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

// prepare readies a worker and, if it pulls, its connection. The first also removes what killed runs left.
func (r *run) prepare(ctx context.Context, m *member, s *session) error {
	statements := []string{sitesql.Set(append(sitesql.Neutral(), s.name()), false), sitesql.StopWhenAbandoned, r.id.hold()}
	source := ""
	for number, link := range m.links {
		if link == s {
			// A scan connects even if it never reads.
			probe := r.id.workspace().Table(sitesql.Name(fmt.Sprint("@", number)))
			source = r.Layout.Sites[number]
			statements = append(statements,
				fmt.Sprintf("create foreign table %s () server %s", probe, r.server(source)), "select from "+probe+" where (select false)")
		}
	}
	if s == m.workers[0] {
		statements = append(statements, listWorkspaces)
	}
	results, err := s.exec(ctx, statements...)
	if err != nil {
		return r.adviseServer(err, m, source)
	}
	if s == m.workers[0] {
		r.sweep(ctx, m, runIDs(results[len(results)-1]))
	}
	return nil
}

// adviseServer says how a site could get into the one that it reads from.
func (r *run) adviseServer(err error, reader *member, source string) error {
	state, own := sqlState(err), r.Servers[source]
	switch {
	case source == "" || state == "":
		return err
	case own != "":
		return fmt.Errorf("%w; site %q needs a foreign server %s that leads to site %q, USAGE on it, and a user mapping to the user %q",
			err, reader.Name, sitesql.Name(own), source, r.member(source).user)
	case !r.SendPasswords && (state == passwordRequired || strings.Contains(err.Error(), "no password supplied")):
		return fmt.Errorf("site %q needs a password to read from site %q; make a foreign server and a user mapping for it there, and name it with "+
			"--server %[2]s=NAME, or say --send-passwords to store the URL's password at %[1]q while the query runs", reader.Name, source)
	case strings.Contains(err.Error(), "unsupported startup parameter"):
		return fmt.Errorf("%w; that address of site %q is a connection pooler's, so give the server's own with --peer %[2]s=HOST:PORT", err, source)
	}
	return adviseLink(err, source)
}
