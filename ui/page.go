package ui

import (
	"cmp"

	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
)

// Page is the root component.
type Page struct{ *App }

func (c *Page) class() string {
	if c.embedded {
		return "page embedded"
	}
	return "page full"
}

func (c *Page) title() string { return cmp.Or(c.draft.Title, "Query plans") }

func (c *Page) copyLink() {
	scenario, ok := c.validScenario()
	if !ok {
		return
	}
	if fragment, err := draft.Fragment(scenario); err != nil {
		c.Notify(draw.Capitalized(err.Error()))
	} else {
		c.host.Copy(c.host.Address() + "#" + fragment)
	}
}

// share is nil while the progress bar has no known length.
func (c *Page) share() *float64 {
	if c.status.share == 0 {
		return nil
	}
	return &c.status.share
}
