package toolbar

import (
	"cmp"
	"strings"
	"time"

	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
)

// SavedMenu saves the scenario as a file, and lists those that the browser has kept.
type SavedMenu struct {
	*Bar
	saved []draft.Saved
}

func (c *SavedMenu) toggle() {
	c.saved = c.doc.Saved()
	c.togglePopup(savedPopup)
}

func (c *SavedMenu) open(saved draft.Saved) {
	c.doc.Continue(saved)
	c.focus(savedPopup)
}

func (c *SavedMenu) forget(saved draft.Saved) {
	c.doc.Forget(saved)
	c.saved = c.doc.Saved()
	c.focus(savedPopup)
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
