package toolbar

import (
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
)

// Share copies a link to the scenario, and asks first if that would give data away.
type Share struct{ *Bar }

func (c *Share) start() {
	if !c.doc.Check() {
		return
	}
	if draft.HoldsValues(c.doc.Scenario) {
		c.togglePopup(sharePopup)
	} else {
		c.copy(c.doc.Scenario)
	}
}

func (c *Share) canLeaveOut() bool {
	_, clean := draft.WithoutValues(c.doc.Scenario)
	return clean
}

func (c *Share) copyWithoutValues() {
	if scenario, clean := draft.WithoutValues(c.doc.Scenario); clean {
		c.copy(scenario)
	}
}

func (c *Share) copy(scenario api.Scenario) {
	c.closePopup()
	if fragment, err := draft.Fragment(scenario, c.results.Selection()); err != nil {
		c.frame.Notify(draw.Capitalized(err.Error()))
	} else {
		c.frame.Copy(c.frame.Address() + "#" + fragment)
	}
}
