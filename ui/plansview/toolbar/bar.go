// Package toolbar is the Plans view's part of the header: undo and redo, the
// Saved list and Copy link, or in an embed the link to the full page.
package toolbar

import (
	"github.com/planfront/planfront/ui/kit"
	"github.com/planfront/planfront/ui/plansview/document"
	"github.com/planfront/planfront/ui/plansview/results"
)

// Bar holds the commands of the full page.
type Bar struct {
	frame   *kit.Frame
	doc     *document.Document
	results *results.Results
	// popup is the open one, or empty.
	popup popup
}

// popup is a panel that drops from the bar, and the class of its button's parent.
type popup string

const (
	sharePopup popup = "share"
	savedPopup popup = "saved"
)

// New returns the bar for a document. Its links also hold the reader's place in the results.
func New(frame *kit.Frame, doc *document.Document, results *results.Results) *Bar {
	return &Bar{frame: frame, doc: doc, results: results}
}

// Do carries out a command.
func (c *Bar) Do(command kit.Command) {
	switch command {
	case kit.Undo:
		c.doc.Move(-1)
	case kit.Redo:
		c.doc.Move(1)
	case kit.ClosePopup:
		c.closePopup()
	case kit.LeavePopup:
		c.popup = ""
	}
}

func (c *Bar) togglePopup(p popup) {
	if c.popup == p {
		p = ""
	}
	c.popup = p
}

func (c *Bar) closePopup() {
	if c.popup != "" {
		c.focus(c.popup)
	}
	c.popup = ""
}

// focus takes the keyboard to a popup's button.
func (c *Bar) focus(p popup) {
	c.frame.Later(func() { c.frame.Focus("." + string(p) + " > button") })
}

type historyButton struct {
	by                int
	label, keys, path string
}

func historyButtons() []historyButton {
	return []historyButton{
		{-1, "Undo", "Ctrl+Z", "M9 14 4 9l5-5M4 9h10a5.5 5.5 0 0 1 0 11h-3"},
		{1, "Redo", "Ctrl+Shift+Z", "m15 14 5-5-5-5m5 5H10a5.5 5.5 0 0 0 0 11h3"},
	}
}
