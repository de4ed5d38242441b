package ui

import (
	"time"

	"github.com/planfront/planfront/ui/draft"
)

// Engine plans in the background and answers through App's Engine methods.
type Engine interface {
	// Optimize starts on a scenario's JSON, giving up any earlier one.
	Optimize(scenario []byte)
	// Cancel gives up the running search.
	Cancel()
}

// Host is what the page needs from the browser.
type Host interface {
	// SetText replaces an editor's text.
	SetText(part draft.Part, text string)
	// MoveCaret focuses an editor at an offset in UTF-16 units.
	MoveCaret(part draft.Part, offset int)
	// ResetFields makes the one-line fields show the page's values in place of what was typed.
	ResetFields()
	// Store keeps a draft across reloads, in place of any link that the page was opened on.
	Store(stored string)
	// SetLink points the link to the full page at a fragment.
	SetLink(fragment string)
	// Address returns the page's own address, without a fragment.
	Address() string
	// Reveal scrolls an element's own pane, never the page, until the element is in view.
	Reveal(selector string)
	// Zoom scales the plan's picture by a factor, around the middle of its pane.
	Zoom(factor float64)
	// Fit scales the plan's picture so that all of it is in view.
	Fit()
	// ResetZoom leaves the picture's scale to the styles again.
	ResetZoom()
	// After runs an action after a pause, and has the page redrawn.
	After(pause time.Duration, action func())
	// Focus moves the keyboard to an element.
	Focus(selector string)
	// ChooseFiles lets the user pick files for App.Open.
	ChooseFiles()
	// Copy puts text on the clipboard and answers through App.Notify.
	Copy(text string)
	// Download saves text as a file.
	Download(name, mediaType, text string)
	// Selected tells an embedding page which plan the reader chose.
	Selected(index int, planJSON []byte)
}
