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
	w.perform("check_tables", "check_sites", "check_objects", "check_session")
	w.lines(`:note_forwarded \gset`, `:note_reads \gset`)
	w.statements("rollback")
	w.checkReads()
}

// checkReads asks the sites again if a function reads tables, since one that lacks the function may still have a part of them.
func (w *writer) checkReads() {
	w.lines("", `\if :reads_tables`)
	// The client comes last, as the check runs there.
	for i, site := range slices.Backward(w.sites) {
		w.connect(site)
		w.statements("begin read only")
		w.lines(":read_text :read_catalogs", `:note_holders \gset`)
		if i == 0 {
			w.perform("check_reads")
		}
		w.statements("rollback")
	}
	w.lines(`\endif`)
}

// noteValues evaluates the stages' session values, in one statement so that they have one time.
func (w *writer) noteValues() {
	values := w.SessionValues()
	if values == nil {
		w.set("client_values", "{}")
		return
	}
	cursor := "declare session cursor for select " + sitesql.SessionValues(values) + " as client_values"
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
