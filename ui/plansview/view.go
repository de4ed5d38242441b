package plansview

import (
	"cmp"
	"errors"
	"strings"

	"github.com/vugu/vugu"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/kit"
	"github.com/planfront/planfront/ui/plansview/document"
	"github.com/planfront/planfront/ui/plansview/inputs"
	"github.com/planfront/planfront/ui/plansview/results"
	"github.com/planfront/planfront/ui/plansview/session"
	"github.com/planfront/planfront/ui/plansview/toolbar"
)

// View is the Plans view.
type View struct {
	frame   *kit.Frame
	doc     *document.Document
	results *results.Results
	session *session.Session
	inputs  *inputs.Panel
	// The full page has the bar in its header, and an embed the link.
	bar  *toolbar.Bar
	link *toolbar.FullPageLink
}

// New returns an empty view. OpenLink, Resume or Embed fills it.
func New(frame *kit.Frame, examples []api.Scenario) *View {
	v := &View{frame: frame, link: &toolbar.FullPageLink{Host: frame.Host}}
	v.doc = document.New(frame, examples, v.changed)
	v.results = results.New(frame, v.doc)
	v.session = session.New(frame, v.doc, v.results)
	v.inputs = inputs.New(frame, v.doc, v.session, v.results)
	v.bar = toolbar.New(frame, v.doc, v.results)
	return v
}

func (v *View) changed(opened bool) {
	if opened {
		v.results.StartAnew()
		v.bar.Do(kit.LeavePopup)
	}
	if v.frame.Embedded() && v.doc.Err == nil {
		v.link.PointAt(v.doc.Scenario)
	}
	v.session.Plan()
}

// OpenLink opens the scenario in a link's fragment, and reports whether there is one.
func (v *View) OpenLink(fragment string) bool {
	linked, at, err := draft.FromFragment(fragment)
	if err == nil {
		v.doc.Load(linked)
		v.results.Restore(at)
	} else if !errors.Is(err, draft.ErrNoScenario) {
		v.frame.Problem = &kit.Problem{Message: err.Error(), Lasting: true}
	}
	return err == nil
}

// Resume opens the draft that was saved last, or else the first example.
func (v *View) Resume() { v.doc.Resume() }

// Embed opens a scenario's JSON or a query alone.
func (v *View) Embed(text string, editable bool) {
	v.inputs.ReadOnly = !editable
	file, embedded := draft.File{Name: "Scenario", Text: text}, draft.From(api.Scenario{SQL: text})
	if file.Role() == draft.AsScenario {
		if _, refusal := embedded.Open(file); refusal != nil {
			v.frame.Fail(kit.FileProblem(file, refusal.Cause))
			return
		}
	}
	v.doc.Load(embedded)
}

// Open implements kit.View.
func (v *View) Open(files ...draft.File) *draft.Refusal {
	if refusal := v.doc.Open(files); refusal != nil {
		return refusal
	}
	v.inputs.ShowOpened(files)
	var opened []string
	for _, file := range files {
		opened = append(opened, draw.Printable(file.Title())+" as "+string(file.Role()))
	}
	v.frame.Notify("Opened " + strings.Join(opened, ", "))
	return nil
}

// Status implements kit.View.
func (v *View) Status() string { return v.session.Status() }

// Toolbar implements kit.View.
func (v *View) Toolbar() vugu.Builder {
	if v.frame.Embedded() {
		return v.link
	}
	return v.bar
}

// Do implements kit.View.
func (v *View) Do(command kit.Command) { v.bar.Do(command) }

// Title is the scenario's.
func (v *View) Title() string { return cmp.Or(v.doc.Draft.Title, "Query plans") }

// Scenario returns the draft's scenario, or tells the user why there is none.
func (v *View) Scenario() (api.Scenario, bool) { return v.doc.Scenario, v.doc.Check() }

// Save lets the draft outlive the tab.
func (v *View) Save() { v.doc.Save() }
