package ui

import (
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
)

// Share copies a link to the scenario, and asks first if that would give data away.
type Share struct {
	*App
}

func (c *Share) start() {
	scenario, ok := c.Scenario()
	if ok && draft.HoldsValues(scenario) {
		c.togglePopup(sharePopup)
	} else if ok {
		c.copy(scenario)
	}
}

func (c *Share) canLeaveOut() bool {
	_, clean := draft.WithoutValues(c.scenario)
	return clean
}

func (c *Share) copyWithoutValues() {
	if scenario, clean := draft.WithoutValues(c.scenario); clean {
		c.copy(scenario)
	}
}

func (c *Share) copy(scenario api.Scenario) {
	c.ClosePopup()
	if fragment, err := draft.Fragment(scenario, c.selection()); err != nil {
		c.Notify(draw.Capitalized(err.Error()))
	} else {
		c.host.Copy(c.host.Address() + "#" + fragment)
	}
}
