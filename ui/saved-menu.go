package ui

import (
	"cmp"
	"strings"
	"time"

	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
)

// store lets the user's own draft outlive the tab. An embed's belongs to its host.
func (a *App) store() {
	if a.embedded || a.example != ownScenario {
		return
	}
	if a.unsaved = a.shelf.Save(a.draft, time.Now()) != nil; !a.unsaved {
		a.host.SetFragment(a.screen.anchor()) // a reload must not go back to a link's scenario
	}
}

// saveFile downloads the scenario or, while that is not valid, its texts as they are.
func (a *App) saveFile() {
	if scenario, err := a.assembler.Scenario(a.draft); err == nil {
		a.host.Download("scenario.json", "application/json", draft.Format(scenario))
		return
	}
	a.host.Download("unfinished-scenario.txt", "text/plain", a.draft.SQL+"\n\n"+a.draft.Schema+"\n\n"+a.draft.Setup)
	a.Notify("“" + draft.Setup.Title() + "” has an error, so the texts were saved as they are")
}

// SavedMenu saves the scenario as a file, and lists those that the browser has kept.
type SavedMenu struct {
	*App
	saved []draft.Saved
}

func (c *SavedMenu) toggle() {
	c.saved = c.shelf.List()
	c.togglePopup(savedPopup)
}

func (c *SavedMenu) open(saved draft.Saved) {
	c.dismiss()
	c.load(saved.Draft, ownScenario)
	c.shelf.Continue(saved)
	c.store()
	c.host.Later(func() { c.host.Focus(".saved > button") })
}

func (c *SavedMenu) forget(saved draft.Saved) {
	c.shelf.Forget(saved)
	c.saved = c.shelf.List()
	c.host.Later(func() { c.host.Focus(".saved > button") })
}

func savedName(saved draft.Saved) string {
	const longest = 120
	text := cmp.Or(saved.Title, saved.SQL, "No query yet")
	return draw.Printable(strings.Join(strings.Fields(strings.ToValidUTF8(text[:min(len(text), longest)], "")), " "))
}

func savedAge(saved draft.Saved) string {
	const day = 24 * time.Hour
	switch age := time.Since(saved.At); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return draw.Counted(float64(age/time.Minute), "minute") + " ago"
	case age < day:
		return draw.Counted(float64(age/time.Hour), "hour") + " ago"
	default:
		return draw.Counted(float64(age/day), "day") + " ago"
	}
}
