package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/layout"
	"github.com/planfront/planfront/core/sitesql"
)

const beginSnapshot = "begin isolation level repeatable read"

// survey looks at every site before anything is made, and stops unless the plan fits them.
func (w *writer) survey() {
	w.heading("Note the client's session")
	w.statements("begin read only")
	w.lines(":read_text", `:note_client \gset client_`)
	w.noteValues()
	w.noteStages()
	w.statements("rollback")

	w.heading("Survey each site")
	var facts []string
	for _, site := range w.sites {
		w.connect(site)
		if w.Number(site) >= 0 && !w.Single() {
			w.holdSnapshot(site)
			w.join(site)
		} else {
			w.statements(beginSnapshot)
		}
		w.inspect(w.own(site, ""))
		w.statements("rollback")
		facts = append(facts, fmt.Sprintf("jsonb_build_object(%s, %s::jsonb)", sitesql.Literal(site), literal(w.own(site, "facts"))))
	}

	w.heading("Hold the plan against the surveys")
	w.connect(w.sites[0])
	w.statements("begin read only")
	w.lines(":read_text :read_catalogs", "select "+strings.Join(facts, " || ")+` as facts \gset`)
	w.perform("check_tables", "check_sites", "check_names")
	w.lines(`:note_session \gset`)
	w.statements("rollback")
}

// noteValues evaluates the stages' session values, in one statement so that they have one time.
func (w *writer) noteValues() {
	var names, values []string
	for _, stage := range w.Stages {
		for _, value := range stage.Session {
			if name := sitesql.Literal(value.Setting); !slices.Contains(names, name) {
				names, values = append(names, name), append(values, value.SQL)
			}
		}
	}
	if names == nil {
		w.set("client_values", "{}")
		return
	}
	cursor := fmt.Sprintf("declare session cursor for select jsonb_object(array[%s], array[\n  %s]) as client_values", strings.Join(names, ", "), strings.Join(values, ",\n  "))
	w.lines("select "+dollarQuoted(cursor)+` \gexec`, `fetch session \gset`)
}

// noteStages lists the texts in which the surveys look for names. The query as written is among them, at no site.
func (w *writer) noteStages() {
	w.lines("select jsonb_agg(s) as stages from (values ('', null, :'plan'::jsonb ->> 'sql', false, false)")
	for _, stage := range w.Stages {
		clock := slices.ContainsFunc(stage.Session, func(v api.SessionValue) bool { return v.Clock })
		w.lines(fmt.Sprintf("  , ('%s', %s, %s, %t, %t)", stage.Name, sitesql.Literal(stage.Site), literal(stage.Name+"_sql"), stage.Collates, clock))
	}
	w.lines(`) s (name, site, sql, collates, clock) \gset`)
}

// holdSnapshot starts the psql that holds a site's snapshot. The script stops here at a pooler or a standby.
func (w *writer) holdSnapshot(site string) {
	const reached = " :'HOST' :'PORT' :'DBNAME' :'USER'"
	w.lines(`\setenv PLANFRONT_URL :`+w.variable(site, "url"), `\set held `+shell("hold"+reached), `\set `+w.own(site, "held")+" :held")
	w.statements("begin read only")
	w.lines(":read_text")
	w.perform("check_held")
	w.lines(`:note_snapshot \gset ` + w.own(site, ""))
	if w.isSource(site) {
		w.lines(`\if :{?`+w.variable(site, "server")+`} \else`, `  \set address `+shell("address server"+reached), `  :check_address \gexec`,
			`  \set `+w.own(site, "address")+" :address", `  \set `+w.own(site, "user")+" :USER", `\endif`)
	}
	w.statements("rollback")
}

func (w *writer) isSource(site string) bool {
	return slices.ContainsFunc(w.Transfers, func(t layout.Transfer) bool { return t.From == site })
}

// shell calls a function of plumbing/holder.sh.
func shell(call string) string { return "`eval \"$PLANFRONT_SHELL\"; " + call + "`" }

// join begins a transaction in the site's snapshot.
func (w *writer) join(site string) { w.statements(sitesql.Join(literal(w.own(site, "snapshot")))...) }

// inspect notes the site's facts and needs, in variables with that prefix.
func (w *writer) inspect(prefix string) {
	w.lines(":read_text :read_catalogs", `:definitions \gset`)
	w.perform("check_views")
	w.lines(`:survey \gset ` + prefix)
}
