package results

import (
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/reading"
)

// Limits has a slider for each objective. Plans past a limit are dimmed, and nothing is searched again.
type Limits struct{ *Results }

// slider has a stop at each cost on the front, so that every step counts. The last stop is no limit.
type slider struct {
	objective api.Objective
	at, last  int
	// text is the limit in words.
	text string
	set  bool
}

func (c *Limits) sliders() []slider {
	var sliders []slider
	for _, objective := range c.Result().Objectives {
		stops := c.answer.front.Stops(objective)
		s := slider{objective: objective, at: len(stops) - 1, last: len(stops) - 1, text: "any"}
		if most := c.limits.Of(objective); most != nil {
			at, found := slices.BinarySearch(stops, *most)
			if !found {
				at = max(at-1, 0) // the limit was set on an earlier front
			}
			s.at, s.text, s.set = at, "≤ "+draw.Quantity(objective, *most), true
		}
		sliders = append(sliders, s)
	}
	return sliders
}

func (c *Limits) slide(objective api.Objective, position string) {
	var most *float64
	stops := c.answer.front.Stops(objective)
	if at, err := strconv.Atoi(position); err == nil && at >= 0 && at < len(stops)-1 {
		most = &stops[at]
	}
	c.limit(reading.Limited(c.limits, objective, most))
}

func (c *Limits) clear() {
	c.limit(api.Max{})
	c.frame.Later(func() { c.frame.Focus(".limits input") }) // the button goes away
}

func (c *Limits) limit(limits api.Max) {
	c.limits = limits
	c.moveTo(c.allowed(c.answer.front))
}

func (c *Limits) limited() bool { return c.limits != api.Max{} }

func (c *Limits) unmet() bool { return c.answer.front.Meeting(c.limits) == 0 }

func (c *Limits) count() string {
	switch meeting := c.answer.front.Meeting(c.limits); {
	case !c.limited():
		return "Slide to set a limit"
	case meeting == 0:
		return "No plan meets these limits"
	default:
		return strconv.Itoa(meeting) + " of " + draw.Counted(float64(len(c.Result().Plans)), "plan") + " within the limits"
	}
}
