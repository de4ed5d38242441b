package ui

import (
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/kit"
	"github.com/planfront/planfront/ui/protocol"
)

// App is the page's state. Its methods are not safe for concurrent use.
type App struct {
	host     Host
	engine   kit.Engine
	examples []draft.Draft

	embedded, readOnly bool
	// stacked holds where the inputs stand above the results, and so should stay short.
	stacked bool
	// fragment holds an embed's scenario, for its link to the full page.
	fragment string

	draft draft.Draft
	// scenario is the draft as it last was valid.
	scenario  api.Scenario
	assembler draft.Assembler
	// catalog lists the tables of the last scenario whose schema and tables were valid.
	catalog     api.Catalog
	catalogJSON string
	// example is the index of the example on show, ownScenario or blankScenario.
	example int
	// own keeps the user's scenario while an example is on show.
	own *draft.Draft
	// editor is the part shown below the SQL, or a tab without text; a stacked page starts with none.
	editor draft.Part
	forms  forms

	status  status
	problem *kit.Problem
	notice  string
	// importWarnings are those of the last import.
	importWarnings []string
	imported       memo[importKey, []draft.Question]
	popup          popup
	view           view

	searches searches
	// evolution is nil unless the method is genetic.
	evolution *evolution

	shelf draft.Shelf
	// unsaved holds while the shelf has no room for the draft.
	unsaved bool
	history history
	// opened counts the scenarios that have been opened.
	opened int

	screens []*screen
	// screen is the one on show.
	screen *screen
}

// What the example picker offers besides the examples.
const (
	ownScenario   = -1
	blankScenario = -2
)

// New returns an empty page. Start or Embed fills it.
func New(host Host, examples []api.Scenario) *App {
	a := &App{host: host, example: ownScenario, screens: screens()}
	a.screen, a.engine = a.screens[0], host.Engine(protocol.Optimize, a.hear)
	a.shelf.Tab, a.shelf.Shared = host.Storages()
	for _, example := range examples {
		a.examples = append(a.examples, draft.From(example))
	}
	return a
}

// Settle finishes whatever had to wait for the page's elements.
func (a *App) Settle() {
	if a.fragment != "" {
		a.host.SetLink(a.fragment) // too long for vugu, which also removes it on each render
	}
}

// load replaces the whole draft.
func (a *App) load(d draft.Draft, example int) {
	a.leave(example)
	if d.Schema != a.draft.Schema {
		a.importWarnings = nil
	}
	a.example, a.view.fresh, a.opened = example, true, a.opened+1
	a.replace(d)
}

// leave keeps the user's own scenario within reach when another takes its place.
func (a *App) leave(next int) {
	if next != ownScenario && a.example == ownScenario && a.draft.SQL+a.draft.Setup != "" {
		a.own = new(a.draft)
	}
	a.shelf.StartAnew()
	a.popup, a.unsaved = "", false
}

func (a *App) replace(d draft.Draft) {
	a.draft = d
	a.plan()
}

// change applies an edit of the user's, which makes the scenario their own.
func (a *App) change(edit func(*draft.Draft)) {
	a.adopt()
	d := a.draft
	edit(&d)
	a.replace(d)
	a.store()
}

func (a *App) adopt() {
	if a.example != ownScenario {
		a.example, a.draft.Title, a.draft.Description = ownScenario, "", ""
	}
	a.dismiss()
}

func (a *App) showExample(index int) { a.load(a.examples[index], index) }

// Typing gives up a search whose text is about to change.
func (a *App) Typing() {
	if a.screen.view == nil {
		a.engine.Cancel()
	}
}

// Notify shows a passing message.
func (a *App) Notify(notice string) { a.notice = notice }

func (a *App) plan() {
	a.history.record(historyStep{a.draft, a.example, a.opened})
	scenario, err := a.assembler.Scenario(a.draft)
	if err != nil {
		a.engine.Cancel()
		a.engineFailed(err)
		return
	}
	a.scenario = scenario
	a.searches.ask(scenario)
	if a.view.fresh || scenario.Search.Method != api.NSGA2 {
		a.evolution = nil
	}
	if a.embedded {
		a.fragment, _ = draft.Fragment(scenario, draft.Selection{}) // empty when too large, which hides the link
	}
	if a.view.fresh && !a.hasQuery() {
		a.view.answer = nil // it belongs to another scenario
	}
	a.status = status{phase: kit.Working}
	a.engine.Ask(draft.Encode(scenario))
}

func (a *App) hasQuery() bool { return strings.TrimSpace(a.draft.SQL) != "" }

// Scenario returns the draft's scenario, or tells the user why there is none.
func (a *App) Scenario() (api.Scenario, bool) {
	scenario, err := a.assembler.Scenario(a.draft)
	if err != nil {
		a.Notify("Fix the error in “" + draft.Setup.Title() + "” first")
	}
	return scenario, err == nil
}
