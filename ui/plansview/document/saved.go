package document

import (
	"time"

	"github.com/planfront/planfront/ui/draft"
)

// Save lets the user's own draft outlive the tab. An embed's belongs to its host.
func (d *Document) Save() {
	if d.frame.Embedded() || d.Example != Own {
		return
	}
	d.Unsaved = d.store.Save(d.Draft, time.Now()) != nil
	if !d.Unsaved {
		d.frame.ResetAddress() // a reload must not go back to a link's scenario
	}
}

// Resume opens the draft that was saved last, or else the first example.
func (d *Document) Resume() {
	if resumed, ok := d.store.Resume(); ok {
		d.replace(resumed, true) // load would set it apart from its saved version
	} else {
		d.load(d.Examples[0], 0)
	}
}

// Saved lists the drafts that the browser has kept, the latest first.
func (d *Document) Saved() []draft.Saved { return d.store.List() }

// Continue opens a saved draft, which its edits then replace.
func (d *Document) Continue(saved draft.Saved) {
	d.dismiss()
	d.Load(saved.Draft)
	d.store.Continue(saved)
	d.Save()
}

// Forget takes a draft off the Saved list.
func (d *Document) Forget(saved draft.Saved) { d.store.Forget(saved) }
