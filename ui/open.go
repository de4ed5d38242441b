package ui

import (
	"errors"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/kit"
)

// Start opens the full page on the scenario in a link's fragment, or else on
// the draft that was saved last, or else on the first example.
func (a *App) Start(fragment string, narrow bool) {
	a.stacked, a.view.tab = narrow, plansTab
	if !narrow {
		a.editor = placementTab
	}
	if a.OpenLink(fragment) {
		return
	}
	if resumed, ok := a.shelf.Resume(); ok {
		a.view.fresh = true
		a.replace(resumed) // load would set it apart from its saved version
	} else {
		a.showExample(0)
	}
}

// OpenLink opens the view or the scenario that a link's fragment names, and reports whether it was a scenario.
func (a *App) OpenLink(fragment string) bool {
	if a.enterAnchor(fragment) {
		return false
	}
	a.enter(a.screens[0])
	linked, at, err := draft.FromFragment(fragment)
	if err == nil {
		a.load(linked, ownScenario)
		a.restore(at)
	} else if !errors.Is(err, draft.ErrNoScenario) {
		a.problem = &kit.Problem{Message: err.Error(), Lasting: true}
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
			a.status.phase = kit.Failed
			return
		}
	}
	a.load(embedded, ownScenario)
}

// openIntoDraft reads all of the files or, after an error, none.
func (a *App) openIntoDraft(files []draft.File) {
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
	if len(draft.WithRole(files, draft.AsSchema))+len(draft.WithRole(files, draft.AsSample)) > 0 {
		a.editor = placementTab // the new tables need sites
		a.resetForms()
	}
	a.dismiss()
	a.load(d, ownScenario)
	if len(draft.WithRole(files, draft.AsSite)) > 0 {
		a.importWarnings, a.editor = warnings, placementTab
		a.resetForms()
		if len(warnings) > 0 || len(a.questions()) > 0 {
			a.editor = importTab
		}
	}
	a.store()
	var opened []string
	for _, file := range files {
		opened = append(opened, draw.Printable(file.Title())+" as "+string(file.Role()))
	}
	a.Notify("Opened " + strings.Join(opened, ", "))
}

// exampleTables reports whether the tables are still those of an example.
func (a *App) exampleTables() bool {
	return !a.embedded && slices.ContainsFunc(a.examples, func(example draft.Draft) bool {
		return example.SameTables(a.draft)
	})
}
