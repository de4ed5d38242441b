// Package script writes a plan as a script that stock PostgreSQL runs.
package script

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/fdw"
)

// PSQL returns a psql script that runs a plan of the result across its sites
// with postgres_fdw, prints the query's rows, and removes what it made. The
// plan needs its stages, which a scenario asks for with Stages.
//
// The script holds no address and no password. It takes them as psql variables,
// which its first lines list.
func PSQL(plan api.Plan, result *api.Result) (string, error) {
	layout, err := fdw.NewLayout(plan.Stages)
	if err != nil {
		return "", err
	}
	w := &writer{Layout: layout, workspace: workspaceOf(plan.Stages), client: result.Client, pulled: map[fdw.Transfer]bool{}}
	w.sites = append([]string{w.client}, slices.DeleteFunc(slices.Clone(w.Sites), func(s string) bool { return s == w.client })...)
	w.preface(plan)
	w.survey()
	if !w.Single() {
		w.setUp()
	}
	for i, stage := range w.Stages {
		w.stage(stage, i == len(w.Stages)-1)
	}
	if !w.Single() {
		w.tearDown()
	}
	return w.text.String(), nil
}

// workspaceOf names the workspace after the plan, so that a second run finds
// what a failed one left, and other plans' scripts do not collide with it.
func workspaceOf(stages []api.Stage) fdw.Workspace {
	hash := fnv.New32a()
	for _, stage := range stages {
		fmt.Fprintln(hash, stage.Site, stage.SQL)
	}
	return fdw.Workspace(fmt.Sprintf("planfront_%08x", hash.Sum32()))
}

// collation is an expression for all that decides how the database sorts text and changes its case.
const collation = `(select replace(lower(concat_ws(' ', datcollate, nullif(datctype, datcollate),
    j->>'daticulocale', j->>'datlocale', j->>'daticurules', getdatabaseencoding())), 'utf-8', 'utf8')
  from pg_database d, to_jsonb(d) j where datname = current_database())`

type writer struct {
	*fdw.Layout
	workspace fdw.Workspace
	client    string
	// sites are the client and then the plan's other sites.
	sites []string
	text  strings.Builder
	// at is the site that psql is connected to.
	at     string
	pulled map[fdw.Transfer]bool
}

func (w *writer) preface(plan api.Plan) {
	w.comment("A plan by Planfront. %s", plan.Summary)
	w.comment("")
	w.comment("Give each site's connection URL in a variable:")
	w.comment("")
	w.comment(`  psql -X "$CLIENT_URL" -f plan.sql \`)
	for i, site := range w.sites {
		ending := ` \`
		if i == len(w.sites)-1 {
			ending = ""
		}
		w.comment("    -v %s=postgres://user@host/database%s", w.variable(site, "url"), ending)
	}
	w.comment("")
	for _, site := range w.sites {
		if !fdw.Plain(site) {
			w.comment("%s is the site %q.", w.variable(site, "url"), site)
		}
	}
	if len(w.Transfers) > 0 {
		source := w.Transfers[0].From
		w.comment("Sites reach each other at those addresses. A site that asks the others for a password needs it")
		w.comment("in a variable too, such as %s. If the script stops early, run it again: it starts by", w.variable(source, "password"))
		w.comment("removing what it left. Do not run it twice at the same time.")
	}
	w.lines("", `\set ON_ERROR_STOP on`, `\set QUIET on`, `\encoding UTF8`)
}

// survey notes what later sessions need to know of each site, and stops before
// anything is made if a site would sort text differently from the client.
func (w *writer) survey() {
	w.heading("Look at each site")
	collates := func(site string) bool {
		return site != w.client && slices.ContainsFunc(w.Stages, func(s api.Stage) bool { return s.Site == site && s.Collates })
	}
	for _, site := range w.sites {
		w.lines("", `\connect :`+w.variable(site, "url"))
		if site == w.client {
			w.noteSettings()
			if slices.ContainsFunc(w.sites, collates) {
				w.lines("select " + collation + ` as client_collation \gset`)
			}
		}
		if slices.ContainsFunc(w.Transfers, func(t fdw.Transfer) bool { return t.From == site }) {
			for _, part := range []string{"host", "port", "dbname", "user"} {
				w.lines(fmt.Sprintf(`\set %s :%s`, w.variable(site, part), strings.ToUpper(part)))
			}
		}
		if collates(site) {
			refusal := fmt.Sprintf("the collation at %s differs from the client's, and this plan depends on it", strings.TrimSuffix(w.variable(site, ""), "_"))
			w.lines("select "+collation+` <> :'client_collation' as collation_differs \gset`,
				`\if :collation_differs`, "  do $$ begin raise "+fdw.Literal(refusal)+"; end $$;", `\endif`)
		}
	}
}

// noteSettings stores the statements that give a session the client's settings.
func (w *writer) noteSettings() {
	w.lines("select string_agg(format('set %s = ' || case name when 'search_path' then '%s;' else '%L;' end, name, current_setting(name)), ' ') ||",
		"  ' set client_encoding = utf8; "+"set standard_conforming_strings = on"+";' as client_settings",
		"from unnest('{"+strings.Join(fdw.Settings(), ",")+`}'::text[]) name \gset`)
}

func (w *writer) setUp() {
	w.heading("Set up")
	for _, site := range w.Sites {
		w.connect(site)
		w.statements(w.workspace.Drop(w.Sources(site))...)
		w.statements(w.workspace.Create()...)
		for _, number := range w.Sources(site) {
			source := w.Sites[number]
			value := func(part string) string { return ":'" + w.variable(source, part) + "'" }
			w.statements(
				w.workspace.CreateServer(number, "host "+value("host"), "port "+value("port"), "dbname "+value("dbname")),
				w.workspace.CreateMapping(number, value("user")))
			w.lines(`\if :{?`+w.variable(source, "password")+"}", "  "+w.workspace.AddPassword(number, value("password"))+";", `\endif`)
		}
	}
}

func (w *writer) stage(stage api.Stage, last bool) {
	w.heading("%s at %s: %s", stage.Name, stage.Site, stage.Summary)
	w.connect(stage.Site)
	for _, t := range w.Pulls(stage) {
		if !w.pulled[t] {
			w.pulled[t] = true
			w.pull(t)
		}
	}
	w.lines("")
	if last {
		w.statements("begin read only", stage.SQL, "commit")
		return
	}
	w.lines(w.workspace.Fill(stage.Name, stage.SQL) + ` \gset`)
	if w.Readers(stage.Name, stage.Site) > 0 {
		w.statements(fdw.Analyze(w.workspace.Table(stage.Name)))
	}
}

func (w *writer) pull(t fdw.Transfer) {
	table, foreign := w.workspace.Table(t.Stage), fdw.Foreign(t.Stage)
	w.lines("")
	w.comment("Pull %s from %s.", t.Stage, t.From)
	w.statements(
		fmt.Sprintf("import foreign schema %s limit to (%s) from server %s into %[1]s", w.workspace, t.Stage, w.workspace.Server(w.Number(t.From))),
		fmt.Sprintf("alter foreign table %s rename to %s", table, foreign),
		fmt.Sprintf("create unlogged table %s as table %s", table, w.workspace.Table(foreign)),
		fdw.Analyze(table))
}

func (w *writer) tearDown() {
	w.heading("Tear down")
	for _, site := range w.Sites {
		w.connect(site)
		w.statements(w.workspace.Drop(w.Sources(site))...)
	}
}

func (w *writer) connect(site string) {
	if w.at == site {
		return
	}
	w.at = site
	w.lines("", `\connect :`+w.variable(site, "url"), ":client_settings")
	if !w.Single() {
		w.lines(fmt.Sprintf("select set_config('search_path', '%s, ' || current_setting('search_path'), false)", w.workspace) + ` \gset`)
	}
}

// variable names the psql variable for one part of a site's address. No
// plain name starts with an underscore, as those of the other sites do.
func (w *writer) variable(site, part string) string {
	if !fdw.Plain(site) {
		site = fmt.Sprint("_site", slices.Index(w.sites, site)+1)
	}
	return site + "_" + part
}

func (w *writer) heading(format string, args ...any) {
	w.lines("")
	w.comment("==== "+format, args...)
}

// comment keeps to one line, whatever a name holds.
func (w *writer) comment(format string, args ...any) {
	w.lines(strings.TrimSpace("-- " + strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, fmt.Sprintf(format, args...))))
}

func (w *writer) statements(statements ...string) {
	for _, statement := range statements {
		w.lines(statement + ";")
	}
}

func (w *writer) lines(lines ...string) {
	for _, line := range lines {
		w.text.WriteString(line + "\n")
	}
}
