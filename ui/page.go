package ui

import "cmp"

// Page is the root component.
type Page struct{ *App }

func (c *Page) class() string {
	if c.embedded {
		return "page embedded"
	}
	return "page full"
}

func (c *Page) title() string { return cmp.Or(c.draft.Title, "Query plans") }

// share is nil while the progress bar has no known length.
func (c *Page) share() *float64 {
	if c.status.share == 0 {
		return nil
	}
	return &c.status.share
}
