package ui

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/pgimport"
	"github.com/planfront/planfront/ui/documentview"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/gridview"
	"github.com/planfront/planfront/ui/kit"
	"github.com/planfront/planfront/ui/protocol"
	"github.com/planfront/planfront/ui/skylineview"
	"github.com/planfront/planfront/ui/workloadview"
)

// screen is an entry of the page's navigation.
type screen struct {
	title, purpose string
	operation      protocol.Kind
	// start makes the view, on the first visit. The Plans view is the App itself, and has none.
	start func(*kit.Frame) kit.View
	frame *kit.Frame
	view  kit.View
}

func screens() []*screen {
	return []*screen{
		{title: "Plans", purpose: "Every good way to run a query across sites"},
		{title: "Grid", purpose: "Which nodes run each join, and what a failure costs", operation: protocol.Allocate, start: gridview.New},
		{title: "Workload", purpose: "Many queries, with their shared work done once", operation: protocol.Workload, start: workloadview.New},
		{title: "Skyline", purpose: "The rows that are probably the best, over many sites", operation: protocol.Skyline, start: skylineview.New},
		{title: "Documents", purpose: "XPath queries that learn shortcuts", operation: protocol.Path, start: documentview.New},
	}
}

// anchor is the fragment of a link that opens the screen.
func (s *screen) anchor() string {
	if s.start == nil {
		return ""
	}
	return "#" + strings.ToLower(s.title)
}

func (a *App) visit(s *screen) {
	if s != a.screen {
		a.store() // the address may have been all that held a link's scenario
		a.enter(s)
		a.host.SetFragment(s.anchor())
	}
}

func (a *App) enter(s *screen) {
	if s.start != nil && s.view == nil {
		s.frame = kit.NewFrame(a.host, a, s.operation)
		s.view = s.start(s.frame)
	}
	a.screen = s
	a.host.ResetZoom()
}

// enterAnchor opens the screen that a fragment names, and reports whether there is one.
func (a *App) enterAnchor(fragment string) bool {
	i := slices.IndexFunc(a.screens, func(s *screen) bool { return s.start != nil && s.anchor() == fragment })
	if i >= 0 {
		a.enter(a.screens[i])
	}
	return i >= 0
}

// Open hands files to the view on screen. Outputs of the import query go to the
// Plans view, which asks about their tables and saves none of their exact values.
func (a *App) Open(files ...draft.File) {
	if slices.ContainsFunc(files, func(f draft.File) bool { return pgimport.Recognize(f.Text) }) {
		a.visit(a.screens[0])
	}
	if a.screen.view == nil {
		a.openIntoDraft(files)
		return
	}
	a.screen.frame.Dismiss()
	a.screen.view.Open(files...)
}

// Refuse says why a file was not opened.
func (a *App) Refuse(file draft.File, err error) {
	if problem := kit.FileProblem(file, err); a.screen.view == nil {
		a.problem = problem
	} else {
		a.screen.frame.Problem = problem
	}
}

func (a *App) phase() kit.Phase {
	if a.screen.view == nil {
		return a.status.phase
	}
	return a.screen.frame.Phase
}
