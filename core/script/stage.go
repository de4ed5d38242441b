package script

import (
	"fmt"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/layout"
	"github.com/planfront/planfront/core/sitesql"
)

// onlyStage is one transaction that leaves nothing behind, so it may run at a standby or through a pooler.
func (w *writer) onlyStage() {
	stage := w.Stages[0]
	w.heading("Run %s at %s", stage.Name, stage.Site)
	w.connect(stage.Site)
	w.statements(beginSnapshot)
	w.lines(":read_text")
	w.statements("savepoint survey")
	w.inspect("now_")
	w.perform("check_unchanged")
	w.statements("rollback to survey")
	w.adoptSession(stage)
	w.print(literal(stage.Name + "_sql"))
	w.statements("rollback")
}

func (w *writer) stage(index int) {
	stage := w.Stages[index]
	w.heading("Run %s at %s", stage.Name, stage.Site)
	w.enter(stage.Site)
	w.gather(index)
	w.adoptSession(stage)
	query := literal(stage.Name + "_sql")
	if len(stage.Inputs) > 0 {
		query = fmt.Sprintf("format(%s, %s)", sitesql.Literal(w.workspace.Reading(index, stage, "%s")), query)
	}
	if index == len(w.Stages)-1 {
		w.print(query)
		w.statements("commit")
		return
	}
	w.lines(w.workspace.FillFrom(stage.Name, query) + ` \gset ` + stage.Name + "_")
	w.perform("keep_private")
	w.statements("commit")
	if w.Sends(stage.Name) {
		w.describe(stage.Name)
	}
}

func (w *writer) adoptSession(stage api.Stage) {
	w.lines(`\set needs :` + w.own(stage.Site, "needs"))
	w.perform("adopt_session")
}

// print runs the last query. The cursor only takes its locks, so that DDL is noticed before any row is printed.
func (w *writer) print(query string) {
	w.statements("savepoint stage", "set transaction read only")
	w.lines("select "+query+` as query \gset`, `select 'declare locks cursor for ' || :'query' \gexec`)
	w.perform("check_changed")
	w.lines(`select :'query' \gexec`)
	w.perform("check_changed")
	w.statements("rollback to stage")
}

// gather begins a stage's transaction with a copy of each input. One that
// several stages read is pulled beforehand, and then carried in like the site's own.
func (w *writer) gather(index int) {
	stage := w.Stages[index]
	own := map[string]layout.Transfer{}
	for _, t := range w.Pulls(stage) {
		if w.pulled[t] {
			continue
		}
		w.pulled[t] = true
		w.checkTypes(t)
		if w.Readers(t.Stage, t.To) == 1 {
			own[t.Stage] = t
			continue
		}
		w.statements("begin")
		w.pull(t, w.workspace.Table(t.Stage))
		w.perform("keep_private")
		w.statements("commit")
	}
	for _, input := range stage.Inputs {
		if _, pulls := own[input]; !pulls {
			w.statements(w.workspace.Hold(input)...)
		}
	}
	w.join(stage.Site)
	for i, input := range stage.Inputs {
		table := w.workspace.Copy(index, i)
		if t, pulls := own[input]; pulls {
			w.pull(t, table)
		} else {
			w.counted(input, w.workspace.Carry(input, table)...)
		}
		w.statements(sitesql.Analyze(table))
	}
	if len(stage.Inputs) > 0 {
		w.perform("keep_private")
	}
}

// describe notes what another site must know of a filled stage to pull it.
func (w *writer) describe(stage string) {
	w.statements("begin read only")
	w.lines(":read_catalogs", `\set stage_table `+w.workspace.Table(stage), `:note_columns \gset `+stage+"_")
	w.recall(stage, "types", "collations")
	w.lines(`:note_meanings \gset ` + stage + "_")
	w.statements("rollback")
}

func (w *writer) checkTypes(t layout.Transfer) {
	w.statements("begin read only")
	w.lines(":read_catalogs", `\set source `+argument(t.From))
	w.recall(t.Stage, "types", "collations", "meanings", "nested")
	w.lines(`:note_meanings \gset here_`)
	w.perform("check_meanings")
	w.statements("rollback")
}

// recall hands what was noted of a stage to the plumbing.
func (w *writer) recall(stage string, notes ...string) {
	commands := make([]string, len(notes))
	for i, note := range notes {
		commands[i] = fmt.Sprintf(`\set %s :%s_%[1]s`, note, stage)
	}
	w.lines(strings.Join(commands, " "))
}

func (w *writer) pull(t layout.Transfer, table string) {
	foreign := w.workspace.Table(sitesql.Foreign(t.Stage))
	create := fmt.Sprintf("create unlogged table %s (%%1$s);\ncreate foreign table %s (%%1$s) server %%2$I options (schema_name '%s', table_name '%s', fetch_size '10000')",
		table, foreign, w.workspace, strings.ToLower(t.Stage))
	w.comment("Pull %s from %s.", t.Stage, t.From)
	w.lines(fmt.Sprintf(`select format(%s, %s, %s) \gexec`, dollarQuoted(create), literal(t.Stage+"_columns"), literal(w.own(t.From, "link"))))
	w.counted(t.Stage, "insert into "+table+" table "+foreign)
}

// counted writes statements of which the first must copy all of a stage's rows.
func (w *writer) counted(stage string, statements ...string) {
	w.statements(statements[0])
	w.lines(`\set rows :` + stage + "_n")
	w.perform("check_rows")
	w.statements(statements[1:]...)
}
