package kit

import (
	"github.com/vugu/vugu"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/ui/draft"
)

// View is one of the page's screens. Its root element is a <main>.
type View interface {
	vugu.Builder
	// Open takes the files that the user picked, dropped or pasted: all of them or, after a refusal, none.
	Open(files ...draft.File) *draft.Refusal
	// Status is the line above the results.
	Status() string
	// Toolbar is the view's part of the header, or nil.
	Toolbar() vugu.Builder
	// Do carries out a command.
	Do(Command)
}

// NoToolbar completes a View that has no toolbar, and so no commands.
type NoToolbar struct{}

// Toolbar implements View.
func (NoToolbar) Toolbar() vugu.Builder { return nil }

// Do implements View.
func (NoToolbar) Do(Command) {}

// Command is a key or a click that counts anywhere on the page.
type Command int

// The commands.
const (
	Undo Command = iota
	Redo
	// ClosePopup closes what has dropped from the toolbar, and gives its button the focus back.
	ClosePopup
	// LeavePopup closes it when the user has turned to something else.
	LeavePopup
)

// Page is what a view needs from the page around it.
type Page interface {
	// Embedded reports whether this is the compact page, inside someone else's.
	Embedded() bool
	// Scenario returns the scenario of the Plans view, or tells the user why there is none.
	Scenario() (api.Scenario, bool)
	// Notify shows a passing message.
	Notify(notice string)
	// ResetAddress takes any link's scenario out of the page's address.
	ResetAddress()
}
