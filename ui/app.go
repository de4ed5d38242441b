package ui

import (
	"errors"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
)

// App is the page's state. Its methods are not safe for concurrent use.
type App struct {
	host     Host
	engine   Engine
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
	// example is the index of the example on show, ownScenario or blankScenario.
	example int
	// own keeps the user's scenario while an example is on show.
	own *draft.Draft
	// editor is the part shown below the SQL, or a tab without text; a stacked page starts with none.
	editor draft.Part

	status  status
	problem *problem
	notice  string
	// importWarnings are those of the last import.
	importWarnings []string
	// asking holds while Share waits for the user's answer.
	asking bool
	view   view

	searches searches
	// evolution is nil unless the method is genetic.
	evolution *evolution

	afterRender []func()
}

// What the example picker offers besides the examples.
const (
	ownScenario   = -1
	blankScenario = -2
)

// New returns an empty page. Start or Embed fills it.
func New(host Host, engine Engine, examples []api.Scenario) *App {
	a := &App{host: host, engine: engine, example: ownScenario}
	for _, example := range examples {
		a.examples = append(a.examples, draft.From(example))
	}
	return a
}

// Start opens the full page on the scenario in a link's fragment, or else on
// the draft that was stored before a reload, or else on the first example.
func (a *App) Start(fragment, stored string, narrow bool) {
	a.stacked, a.view.tab = narrow, plansTab
	if !narrow {
		a.editor = placementTab
	}
	if a.OpenLink(fragment) {
		return
	}
	if restored, ok := draft.Restore(stored); ok {
		a.load(restored, ownScenario)
	} else {
		a.showExample(0)
	}
}

// OpenLink opens the scenario in a link's fragment, and reports whether it could.
func (a *App) OpenLink(fragment string) bool {
	linked, err := draft.FromFragment(fragment)
	if err == nil {
		a.load(linked, ownScenario)
	} else if !errors.Is(err, draft.ErrNoScenario) {
		a.problem = &problem{message: err.Error(), lasting: true}
	}
	return err == nil
}

// Embed opens the compact page on a scenario's JSON or a query alone.
func (a *App) Embed(text string, editable bool) {
	a.embedded, a.stacked, a.readOnly = true, true, !editable
	file, embedded := draft.File{Name: "Scenario", Text: text}, draft.From(api.Scenario{SQL: text})
	if file.Role() == draft.AsScenario {
		if _, refusal := embedded.Open(file); refusal != nil {
			a.Refuse(file, refusal.Cause)
			a.status.phase = failed
			return
		}
	}
	a.load(embedded, ownScenario)
}

// Settle finishes whatever had to wait for the page's elements.
func (a *App) Settle() {
	for _, action := range a.afterRender {
		action()
	}
	a.afterRender = nil
	if a.fragment != "" {
		a.host.SetLink(a.fragment) // too long for vugu, which also removes it on each render
	}
}

func (a *App) later(action func()) { a.afterRender = append(a.afterRender, action) }

// load replaces the whole draft.
func (a *App) load(d draft.Draft, example int) {
	if example != ownScenario && a.example == ownScenario && a.draft.SQL+a.draft.Setup != "" {
		a.own = new(a.draft)
	}
	if d.Schema != a.draft.Schema {
		a.importWarnings = nil
	}
	a.example, a.view.fresh, a.asking = example, true, false
	a.replace(d)
}

// replace plans a new draft and brings the editors in line with it.
func (a *App) replace(d draft.Draft) {
	for _, part := range draft.Parts() {
		if text := *d.Text(part); text != *a.draft.Text(part) {
			a.later(func() { a.host.SetText(part, text) })
		}
	}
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

// store lets the user's own draft outlive a reload. An embed's belongs to its host.
func (a *App) store() {
	if !a.embedded && a.example == ownScenario {
		a.host.Store(a.draft.Stored())
	}
}

// exampleTables reports whether the tables are still those of an example.
func (a *App) exampleTables() bool {
	return !a.embedded && slices.ContainsFunc(a.examples, func(example draft.Draft) bool {
		return example.SameTables(a.draft)
	})
}

func (a *App) adopt() {
	if a.example != ownScenario {
		a.example, a.draft.Title, a.draft.Description = ownScenario, "", ""
	}
	a.Dismiss()
}

func (a *App) showExample(index int) { a.load(a.examples[index], index) }

// Edit takes the text of editors that the user has changed.
func (a *App) Edit(texts map[draft.Part]string) {
	a.adopt()
	for part, text := range texts {
		*a.draft.Text(part) = text
	}
	a.plan()
	a.store()
}

// Open reads files into the draft: all of them or, after an error, none.
func (a *App) Open(files ...draft.File) {
	d := a.draft
	if a.example != ownScenario {
		d.Title, d.Description = "", ""
	}
	if bringTables := len(draft.WithRole(files, draft.AsQuery)) < len(files); bringTables && a.exampleTables() {
		d.ForgetTables()
		if a.example != ownScenario {
			d.SQL = ""
		}
	}
	warnings, refusal := d.Open(files...)
	if refusal != nil {
		a.Refuse(refusal.File, refusal.Cause)
		return
	}
	if len(draft.WithRole(files, draft.AsSchema)) > 0 && d.SQL == "" {
		a.editor = draft.Schema // until there is a query, nothing else shows that the file arrived
	}
	a.Dismiss()
	a.load(d, ownScenario)
	if len(draft.WithRole(files, draft.AsSite)) > 0 {
		a.importWarnings, a.editor = warnings, placementTab
		if len(warnings) > 0 {
			a.editor = importTab
		}
	}
	a.store()
	var opened []string
	for _, file := range files {
		opened = append(opened, draw.Printable(file.Name)+" as "+string(file.Role()))
	}
	a.Notify("Opened " + strings.Join(opened, ", "))
}

// Refuse says why a file was not opened.
func (a *App) Refuse(file draft.File, err error) { a.problem = fileProblem(file, err) }

// Notify shows a passing message.
func (a *App) Notify(notice string) { a.notice = notice }

// Dismiss clears a message about a file or a link, which planning alone does not.
func (a *App) Dismiss() {
	if a.problem != nil && a.problem.lasting {
		a.problem = nil
	}
}

func (a *App) plan() {
	scenario, err := a.assembler.Scenario(a.draft)
	if err != nil {
		a.engine.Cancel()
		a.EngineFailed(err)
		return
	}
	a.scenario = scenario
	a.searches.ask(scenario)
	if a.view.fresh || scenario.Search.Method != api.NSGA2 {
		a.evolution = nil
	}
	if a.embedded {
		a.fragment, _ = draft.Fragment(scenario) // empty when too large, which hides the link
	}
	if strings.TrimSpace(scenario.SQL) == "" {
		a.engine.Cancel()
		if a.view.fresh {
			a.view.answer = nil // it belongs to another scenario
		}
		a.finish(status{phase: noQuery}, nil)
		return
	}
	a.status = status{phase: searching}
	a.engine.Optimize(draft.Encode(scenario))
}

// validScenario returns the draft's scenario, or tells the user why there is none.
func (a *App) validScenario() (api.Scenario, bool) {
	scenario, err := a.assembler.Scenario(a.draft)
	if err != nil {
		a.Notify("Fix the error in “" + draft.Setup.Title() + "” first")
	}
	return scenario, err == nil
}
