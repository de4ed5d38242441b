package document

import (
	"reflect"

	"github.com/planfront/planfront/ui/draft"
)

// mostUndos bounds the history. Drafts share their texts, so a version costs only what it changed.
const mostUndos = 100

// history holds the drafts that the user has been through.
type history struct {
	versions []version
	// at is the index of the version on show.
	at int
}

type version struct {
	draft   draft.Draft
	example int
	// opened counts the scenarios opened so far, which tells an edit from another scenario.
	opened int
}

// record adds a version, unless it is the one on show, in place of any that were undone.
func (h *history) record(v version) {
	if len(h.versions) > 0 && reflect.DeepEqual(v.draft, h.versions[h.at].draft) {
		h.versions[h.at] = v
		return
	}
	h.versions = append(h.versions[max(0, h.at+1-mostUndos):min(h.at+1, len(h.versions))], v)
	h.at = len(h.versions) - 1
}

// CanMove reports whether Move would do anything.
func (d *Document) CanMove(by int) bool {
	to := d.history.at + by
	return to >= 0 && to < len(d.history.versions)
}

// Move undoes one change for -1, and redoes one for 1.
func (d *Document) Move(by int) {
	if !d.CanMove(by) {
		return
	}
	d.history.at += by
	v := d.history.versions[d.history.at]
	opened := v.opened != d.opened
	if opened || v.example != d.Example {
		d.leave(v.example)
	}
	d.Example, d.opened = v.example, v.opened
	d.dismiss()
	d.replace(v.draft, opened)
	d.Save()
	d.frame.Later(d.frame.ResetFields)
}
