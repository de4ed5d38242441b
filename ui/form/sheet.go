package form

import (
	"slices"

	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/kit"
)

// Group is a part of a form: a header, any controls, any rows and a note, in that order.
type Group struct {
	// Title starts the header, and Tools end it.
	Title string
	Tools []Control
	// Lead stands below the header.
	Lead string
	// Controls show their labels.
	Controls []Control
	// Rows stand under Headings, with a cell for each. The last cell takes all remaining controls.
	Headings []string
	Rows     [][]Control
	Note     string
	Pager    *kit.Pager
}

// Control is a text field if it has Set, and otherwise a button.
type Control struct {
	// Label is what a person sees. Name tells the control from all others, and is read out.
	Label, Name string
	// About is a tooltip.
	About string
	// Class chooses a look among the styles.
	Class string

	Text, Placeholder string
	// Set applies a field's new text, or says what is wrong with it.
	Set func(text string) error
	// Live has Set called on each key. It must not fail.
	Live bool

	// Press does a button's work, or says why it cannot.
	Press func() error
	// On, if not nil, makes the button a switch.
	On *bool
	// Disabled greys a button, which then does nothing.
	Disabled bool
	// Colour is a site's.
	Colour string
}

// Fault is what is wrong with the last use of a control.
type Fault struct {
	// Name is the control's, and Typed is a field's text.
	Name, Typed, Message string
}

// Sheet shows a form.
type Sheet struct {
	Groups []Group
	Fault  Fault
	// Use gets each use of a control, with a field's text, and the action to take.
	Use func(name, typed string, action func() error)
}

// message is the fault's, if it lies among the controls.
func (c *Sheet) message(lists ...[]Control) string {
	for _, controls := range lists {
		if slices.ContainsFunc(controls, c.faulty) {
			return draw.Capitalized(draw.Printable(c.Fault.Message))
		}
	}
	return ""
}

func (c *Sheet) faulty(control Control) bool {
	return c.Fault.Message != "" && c.Fault.Name == control.Name
}

func (g Group) cells(row []Control) [][]Control {
	cells := make([][]Control, len(g.Headings))
	for i := range cells {
		cells[i] = row[i : i+1]
	}
	cells[len(cells)-1] = row[len(cells)-1:]
	return cells
}
