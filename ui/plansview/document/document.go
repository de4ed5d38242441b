// Package document holds what the user has given the Plans view: one draft, with
// where it came from, its history and its saved versions. It is that view's
// kit.Inputs. Every change passes through it, and it draws nothing.
package document

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/kit"
)

// What Document.Example holds besides an example's index.
const (
	Own   = -1
	Blank = -2
)

// Document is the scenario being edited. Only its methods write its fields.
type Document struct {
	Draft draft.Draft
	// Scenario is the draft as it last was valid, and Err says why it is not now.
	Scenario api.Scenario
	Err      error

	Examples []draft.Draft
	// Example is the index of the example on show, Own or Blank.
	Example int
	// ImportWarnings are those of the last import.
	ImportWarnings []string
	// Unsaved holds while the store has no room for the draft.
	Unsaved bool

	frame   *kit.Frame
	changed func(opened bool)
	// own keeps the user's scenario while an example is on show.
	own *draft.Draft
	// opened counts the scenarios that have been opened.
	opened    int
	history   history
	store     draft.Store
	assembler draft.Assembler
	questions kit.Memo[importKey, []draft.Question]
}

// New returns an empty document. changed hears of each new draft, and whether it
// is another scenario rather than an edit of the last.
func New(frame *kit.Frame, examples []api.Scenario, changed func(opened bool)) *Document {
	d := &Document{Example: Own, frame: frame, changed: changed}
	d.store.Tab, d.store.Shared = frame.Storages()
	for _, example := range examples {
		d.Examples = append(d.Examples, draft.From(example))
	}
	return d
}

// Load replaces the whole draft with one of the user's, which is saved only once it is edited.
func (d *Document) Load(next draft.Draft) { d.load(next, Own) }

// Choose shows an example, a blank scenario, or the user's own again.
func (d *Document) Choose(example int) {
	d.dismiss()
	switch example {
	case Own:
		d.load(*d.own, Own)
	case Blank:
		d.load(draft.From(api.Scenario{Sites: []api.Site{{Name: "eu"}, {Name: "us"}}}), Blank)
	default:
		d.load(d.Examples[example], example)
	}
}

// Try applies an edit unless it fails. That makes the scenario the user's own.
func (d *Document) Try(edit func(*draft.Draft) error) error {
	edited := d.ownCopy()
	if err := edit(&edited); err != nil {
		return err
	}
	d.Example = Own
	d.dismiss()
	d.replace(edited, false)
	d.Save()
	return nil
}

// Change is Try for an edit that cannot fail.
func (d *Document) Change(edit func(*draft.Draft)) {
	_ = d.Try(func(edited *draft.Draft) error { edit(edited); return nil })
}

// Tune changes what is asked of the scenario and not the scenario, so an example stays one.
func (d *Document) Tune(edit func(*draft.Draft)) {
	edited := d.Draft
	edit(&edited)
	d.replace(edited, false)
	d.Save()
}

// Check reports whether Scenario is the draft's, and tells the user if not.
func (d *Document) Check() bool {
	if d.Err != nil {
		d.frame.Notify("Fix the error in “" + draft.Setup.Title() + "” first")
	}
	return d.Err == nil
}

// HasQuery reports whether there is anything to plan.
func (d *Document) HasQuery() bool { return strings.TrimSpace(d.Draft.SQL) != "" }

// HasOwn reports whether the user has a scenario, on show or behind an example.
func (d *Document) HasOwn() bool { return d.Example == Own || d.own != nil }

// HasExampleTables reports whether the tables are still those of an example.
func (d *Document) HasExampleTables() bool {
	return !d.frame.Embedded() && slices.ContainsFunc(d.Examples, func(example draft.Draft) bool { return example.SameTables(d.Draft) })
}

// ownCopy returns the draft without an example's title and description.
func (d *Document) ownCopy() draft.Draft {
	own := d.Draft
	if d.Example != Own {
		own.Title, own.Description = "", ""
	}
	return own
}

func (d *Document) load(next draft.Draft, example int) {
	d.leave(example)
	if next.Schema != d.Draft.Schema {
		d.ImportWarnings = nil
	}
	d.Example, d.opened = example, d.opened+1
	d.replace(next, true)
}

// leave keeps the user's own scenario within reach when another takes its place.
func (d *Document) leave(next int) {
	if next != Own && d.Example == Own && d.Draft.SQL+d.Draft.Setup != "" {
		d.own = new(d.Draft)
	}
	d.store.StartAnew()
	d.Unsaved = false
}

func (d *Document) replace(next draft.Draft, opened bool) {
	d.history.record(version{next, d.Example, d.opened})
	scenario, err := d.assembler.Scenario(next)
	d.Draft, d.Err = next, err
	if err == nil {
		d.Scenario = scenario
	}
	d.changed(opened)
}

// dismiss clears a message about a file or a link, which planning alone does not.
func (d *Document) dismiss() {
	if p := d.frame.Problem; p != nil && p.Lasting {
		d.frame.Dismiss()
	}
}
