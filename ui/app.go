package ui

import (
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/pgimport"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/kit"
	"github.com/planfront/planfront/ui/plansview"
)

// Host is what the shell needs from the browser, beyond what every view does.
type Host interface {
	kit.Host
	// SetFragment replaces the fragment of the page's address, without a new entry in the history.
	SetFragment(fragment string)
}

// App is the root component, and each view's kit.Page. Its methods are not safe for concurrent use.
type App struct {
	host     Host
	embedded bool
	notice   string

	screens []*screen
	// current is the screen on show.
	current *screen
	// plans is the first screen's view. Links and embeds hold its scenario, which the other views can copy.
	plans *plansview.View
}

// New returns an empty page. Start or Embed fills it.
func New(host Host, examples []api.Scenario) *App {
	a := &App{host: host}
	a.screens = screens(func(frame *kit.Frame) kit.View {
		a.plans = plansview.New(frame, examples)
		return a.plans
	})
	return a
}

// Start opens the full page at a link's fragment.
func (a *App) Start(fragment string) {
	a.enter(a.screens[0])
	if !a.OpenLink(fragment) {
		a.plans.Resume()
	}
}

// Embed opens the compact page on a scenario's JSON or a query alone.
func (a *App) Embed(text string, editable bool) {
	a.embedded = true
	a.enter(a.screens[0])
	a.plans.Embed(text, editable)
}

// OpenLink opens the view or the scenario that a link's fragment names, and reports whether it was a scenario.
func (a *App) OpenLink(fragment string) bool {
	named := slices.IndexFunc(a.screens, func(s *screen) bool { return s.anchor == fragment })
	a.enter(a.screens[max(named, 0)])
	return a.plans.OpenLink(fragment)
}

// Open hands files to the view on show. Outputs of the import query go to the
// Plans view, which asks about their tables and saves none of their exact values.
func (a *App) Open(files ...draft.File) {
	if len(files) == 0 {
		return
	}
	if slices.ContainsFunc(files, func(f draft.File) bool { return pgimport.Recognize(f.Text) }) {
		a.visit(a.screens[0])
	}
	a.current.frame.Dismiss()
	if refusal := a.current.view.Open(files...); refusal != nil {
		a.Refuse(refusal.File, refusal.Cause)
	}
}

// Refuse says why a file was not opened.
func (a *App) Refuse(file draft.File, err error) {
	a.current.frame.Problem = kit.FileProblem(file, err)
}

// Do hands a command to the view on show.
func (a *App) Do(command kit.Command) { a.current.view.Do(command) }

// Progress returns the status line on show, and the share of its work that is done.
func (a *App) Progress() (text string, share float64) {
	return a.current.view.Status(), a.current.frame.Share
}

// Notify implements kit.Page.
func (a *App) Notify(notice string) { a.notice = notice }

// Embedded implements kit.Page.
func (a *App) Embedded() bool { return a.embedded }

// Scenario implements kit.Page.
func (a *App) Scenario() (api.Scenario, bool) { return a.plans.Scenario() }

// ResetAddress implements kit.Page.
func (a *App) ResetAddress() { a.host.SetFragment(a.current.anchor) }

func (a *App) visit(s *screen) {
	if s != a.current {
		a.plans.Save() // the address may have been all that held a link's scenario
		a.enter(s)
		a.ResetAddress()
	}
}

func (a *App) enter(s *screen) {
	a.current = s
	if s.frame == nil { // the first visit
		s.frame = kit.NewFrame(a.host, a, s.operation)
		s.view = s.start(s.frame)
	}
	a.host.ResetZoom()
}

func (a *App) class() string {
	if a.embedded {
		return "page embedded"
	}
	return "page full"
}
