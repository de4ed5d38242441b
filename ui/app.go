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
	examples []api.Scenario

	embedded, readOnly bool
	// fragment holds an embed's scenario, for its link to the full page.
	fragment string

	draft draft.Draft
	// example is the index of the example on show, ownScenario or blankScenario.
	example int
	// own keeps the user's scenario while an example is on show.
	own *draft.Draft
	// exampleTables holds while the tables are still those of an example.
	exampleTables bool
	// editor is the part shown below the SQL; an embed starts with none.
	editor draft.Part

	status  status
	problem *problem
	notice  string
	view    view

	afterRender []func()
}

// What the example picker offers besides the examples.
const (
	ownScenario   = -1
	blankScenario = -2
)

// New returns an empty page. Start or Embed fills it.
func New(host Host, engine Engine, examples []api.Scenario) *App {
	return &App{host: host, engine: engine, examples: examples, example: ownScenario}
}

// Start opens the full page on the scenario in a link's fragment, or else on the first example.
func (a *App) Start(fragment string) {
	a.editor, a.view.tab = draft.Setup, plansTab
	if !a.OpenLink(fragment) {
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
	a.embedded, a.readOnly = true, !editable
	file, embedded := draft.File{Text: text}, draft.From(api.Scenario{SQL: text})
	if file.Role() == draft.AsScenario {
		if err := embedded.Open(file); err != nil {
			a.problem = fileProblem(draft.File{Name: "Scenario", Text: text}, err)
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
	a.example, a.exampleTables, a.view.fresh = example, example >= 0, true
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
}

func (a *App) adopt() {
	if a.example != ownScenario {
		a.example, a.draft.Title, a.draft.Description = ownScenario, "", ""
	}
	a.Dismiss()
}

func (a *App) showExample(index int) { a.load(draft.From(a.examples[index]), index) }

// Edit takes the text of editors that the user has changed.
func (a *App) Edit(texts map[draft.Part]string) {
	a.adopt()
	for part, text := range texts {
		*a.draft.Text(part) = text
		a.exampleTables = a.exampleTables && part == draft.SQL
	}
	a.plan()
}

// Open reads files into the draft: all of them or, after an error, none.
func (a *App) Open(files ...draft.File) {
	has := func(role draft.Role) bool {
		return slices.ContainsFunc(files, func(f draft.File) bool { return f.Role() == role })
	}
	d, ownTables := a.draft, has(draft.AsSchema) || has(draft.AsSample) || has(draft.AsScenario)
	if a.example != ownScenario {
		d.Title, d.Description = "", ""
	}
	if a.exampleTables && ownTables {
		d.ForgetTables()
		if a.example != ownScenario {
			d.SQL = ""
		}
	}
	var opened []string
	for _, file := range draft.InOpeningOrder(files) {
		if err := d.Open(file); err != nil {
			a.Refuse(file, err)
			return
		}
		opened = append(opened, draw.Printable(file.Name)+" as "+string(file.Role()))
	}
	if has(draft.AsSchema) {
		a.editor = draft.Schema
	}
	exampleTables := a.exampleTables && !ownTables
	a.Dismiss()
	a.load(d, ownScenario)
	a.exampleTables = exampleTables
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
	scenario, err := a.draft.Scenario()
	if err != nil {
		a.engine.Cancel()
		a.EngineFailed(err)
		return
	}
	if a.embedded {
		a.fragment, _ = draft.Fragment(scenario) // empty when too large, which hides the link
	}
	if strings.TrimSpace(scenario.SQL) == "" {
		a.engine.Cancel()
		a.finish(status{phase: noQuery}, nil)
		return
	}
	a.status = status{phase: searching}
	a.engine.Optimize(draft.Encode(scenario))
}

// validScenario returns the draft's scenario, or tells the user why there is none.
func (a *App) validScenario() (api.Scenario, bool) {
	scenario, err := a.draft.Scenario()
	if err != nil {
		a.Notify("Fix the error in “" + draft.Setup.Title() + "” first")
	}
	return scenario, err == nil
}
