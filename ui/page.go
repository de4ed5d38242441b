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
