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

// popup is a panel that drops from the header, and the class of its button's parent.
type popup string

const (
	sharePopup popup = "share"
	savedPopup popup = "saved"
)

func (a *App) togglePopup(p popup) {
	if a.popup == p {
		p = ""
	}
	a.popup = p
}

// ClosePopup closes any panel of the header, and gives its button the focus back.
func (a *App) ClosePopup() {
	if open := a.popup; open != "" {
		a.host.Later(func() { a.host.Focus("." + string(open) + " > button") })
	}
	a.popup = ""
}

// LeavePopup closes any panel of the header when the user has turned to something else.
func (a *App) LeavePopup() { a.popup = "" }

// travel is a button that moves through the history.
type travel struct {
	steps             int
	label, keys, path string
}

func travels() []travel {
	return []travel{
		{-1, "Undo", "Ctrl+Z", "M9 14 4 9l5-5M4 9h10a5.5 5.5 0 0 1 0 11h-3"},
		{1, "Redo", "Ctrl+Shift+Z", "m15 14 5-5-5-5m5 5H10a5.5 5.5 0 0 0 0 11h3"},
	}
}
