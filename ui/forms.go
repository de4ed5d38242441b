package ui

import (
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/form"
	"github.com/planfront/planfront/ui/kit"
)

// forms is the state of the forms for tables and sites.
type forms struct {
	formPlace
	// fault belongs to the control that was used last. It holds while all stays as that use left it.
	fault form.Fault
	left  formSituation
	// blamed is set if the use changed a Setup that was sound, so that a new error is its doing.
	blamed bool
	// revealed is set once the fault has been scrolled into view.
	revealed bool
}

type formPlace struct {
	// table and column name what is open under Tables, and spot what is open under Sites.
	table, column string
	spot          spot
	// tables, columns and questions narrow the long lists.
	tables, columns, questions listing
	// asked is the question that an alert has led to.
	asked string
}

type formSituation struct {
	formPlace
	editor draft.Part
	setup  string
}

func (a *App) formSituation() formSituation {
	return formSituation{a.forms.formPlace, a.editor, a.draft.Setup}
}

func (a *App) resetForms() {
	a.forms = forms{}
	a.host.Later(a.host.ResetFields)
}

// problemAtField reports whether the engine's error is shown at the field that caused it.
func (a *App) problemAtField() bool {
	return a.forms.blamed && a.forms.fault.Typed != "" && a.forms.left == a.formSituation() &&
		a.faulty(draft.Setup) && a.problem.Code == api.InvalidValue
}

// sheet shows a form.
func (a *App) sheet(groups ...form.Group) *form.Sheet {
	f, sheet := &a.forms, &form.Sheet{Groups: groups, Use: a.use}
	if f.left == a.formSituation() {
		sheet.Fault = f.fault
	}
	if a.problemAtField() {
		sheet.Fault.Message = a.problem.Message
	}
	if sheet.Fault.Message != "" && !f.revealed {
		f.revealed = true
		a.host.Later(func() { a.host.Reveal("#form-fault") })
	}
	return sheet
}

func (a *App) use(name, typed string, action func() error) {
	f, before, sound := &a.forms, a.formSituation(), !a.faulty(draft.Setup) || a.problemAtField() && a.forms.fault.Name == name
	f.fault = form.Fault{Name: name, Typed: typed}
	if err := action(); err != nil {
		f.fault.Message = err.Error()
	}
	f.left, f.revealed = a.formSituation(), false
	f.blamed = sound && f.left.setup != before.setup && f.left.formPlace == before.formPlace
	a.host.Later(a.host.ResetFields)
}

// attempt applies an edit, unless it fails.
func (a *App) attempt(edit func(*draft.Draft) error) error {
	edited := a.draft
	if a.example != ownScenario {
		edited.Title, edited.Description = "", ""
	}
	if err := edit(&edited); err != nil {
		return err
	}
	a.change(func(d *draft.Draft) { *d = edited })
	return nil
}

// editScenario is attempt for an edit of Setup alone.
func (a *App) editScenario(change func(*api.Scenario) error) error {
	return a.attempt(func(d *draft.Draft) error {
		return d.Edit(func(s *api.Scenario) error {
			a.keepGuessedSites(s)
			return change(s)
		})
	})
}

// focusForm takes the keyboard to a form's title, when the control that held it is about to go.
func (a *App) focusForm() {
	a.host.Later(func() { a.host.Focus(".form h2:not([hidden]), .form .opener, .form input.adder") })
}

// listing is a filter and a place in a long list.
type listing struct {
	filter string
	page   int
}

const rowsPerPage = 10

func (l *listing) admits(name string) bool {
	return l.filter == "" || strings.Contains(strings.ToLower(name), strings.ToLower(strings.TrimSpace(l.filter)))
}

// narrow gives a group a filter and a pager if it needs them, and returns the
// bounds of the page among the admitted items.
func (l *listing) narrow(group *form.Group, noun string, all, admitted int) (start, end int) {
	if all > rowsPerPage || l.filter != "" {
		group.Tools = append([]form.Control{{
			Name: "Filter the " + noun, Class: "filter", Text: l.filter, Placeholder: "Filter " + strconv.Itoa(all) + " " + noun, Live: true,
			Set: func(text string) error { *l = listing{filter: text}; return nil },
		}}, group.Tools...)
	}
	pages := max(1, (admitted+rowsPerPage-1)/rowsPerPage)
	page := min(l.page, pages-1)
	if pages > 1 {
		group.Pager = &kit.Pager{Noun: "page of " + noun, At: page, Count: pages, Go: func(page int) { l.page = page }}
	}
	return page * rowsPerPage, min(admitted, (page+1)*rowsPerPage)
}

// siteButtons returns a switch in each site's colour. Past most, it leaves out those that are off.
func (a *App) siteButtons(name string, most int, on func(site string) bool, press func(site string) error) []form.Control {
	var buttons []form.Control
	all := &api.Result{Sites: draft.SiteNames(a.scenario)}
	for i, site := range all.Sites {
		if i < most || on(site) && len(buttons) < 2*most {
			b := switchButton(site, name+" "+site, "", on(site), func() error { return press(site) })
			b.Class, b.Colour = "site", draw.SitePaint(all, site).Themed()
			buttons = append(buttons, b)
		}
	}
	return buttons
}
