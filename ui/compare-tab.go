package ui

import (
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/reading"
)

// CompareTab sets the pinned plan beside the selected one.
type CompareTab struct {
	*App
	made  memo[[2]*reading.Plan, sideBySide]
	drawn [2]lazy[[2]*reading.Plan]
}

type sideBySide struct {
	sides      []side
	costs      []costChange
	aspects    []reading.Aspect
	difference reading.Difference
}

type side struct {
	name, noun, summary string
	at, count           int
	step                func(index int)
}

type costChange struct {
	name, before, after, change string
	// trend is "better", "worse" or empty.
	trend string
}

func (c *CompareTab) compared() sideBySide {
	return c.made.get([2]*reading.Plan{c.view.pin.plan, c.view.reading}, c.compare)
}

func (c *CompareTab) compare() sideBySide {
	v, p := &c.view, c.view.pin
	pinnedName, selectedName := c.pinNames()
	difference := reading.Compare(reading.Side{Name: pinnedName, Plan: p.plan}, reading.Side{Name: selectedName, Plan: v.reading})
	before, after := newSide(p.plan, p.answer.Result, p.index), newSide(v.reading, c.result(), v.selected)
	before.noun, before.step, after.noun, after.step = "pinned plan", c.repin, "selected plan", c.selectPlan
	aspects := difference.Aspects
	if v.whatIf() {
		before.name, after.name = "Before: "+before.name, "After: "+after.name
		aspects = slices.Insert(aspects, 0, reading.NewAspect("Scenario", p.edits), reading.NewAspect("Front", reading.Bests(p.answer.Result, c.result())))
	} else {
		before.name = "Pinned: " + before.name
	}
	return sideBySide{[]side{before, after}, costChanges(p.plan.Cost, v.plan.Cost), aspects, difference}
}

// tree draws the pinned plan (0) or the selected one (1).
func (c *CompareTab) tree(side int) draw.Picture {
	plan, flags, result := c.view.reading, c.compared().difference.After, *c.result()
	if side == 0 {
		plan, flags, result = c.view.pin.plan, c.compared().difference.Before, *c.view.pin.answer.Result
		// Both trees take their colours from one list of sites, whatever an edit did to it.
		result.Sites = slices.Concat(c.result().Sites, result.Sites)
	}
	return c.drawn[side].picture(c.App, len(plan.Nodes) > fewNodes, c.made.key, func() draw.Picture {
		c.host.Later(func() { c.host.Reveal(".compare figure:nth-of-type(" + strconv.Itoa(side+1) + ") .flag") })
		return draw.Tree(plan.Plan, &result, draw.TreeView{Selected: -1, Limit: nodesInTree, Flags: flags})
	})
}

func newSide(plan *reading.Plan, result *api.Result, index int) side {
	return side{
		name: draw.Printable(draw.PlanName(result, index)), summary: draw.Capitalized(draw.Printable(plan.Summary)),
		at: index, count: len(result.Plans),
	}
}

func costChanges(before, after api.Cost) []costChange {
	var changes []costChange
	for _, objective := range api.Objectives() {
		from, to := before.Of(objective), after.Of(objective)
		change := costChange{objectiveName(objective), draw.Quantity(objective, from), draw.Quantity(objective, to), reading.Change(from, to), "worse"}
		if change.change == reading.Same {
			change.trend = ""
		} else if to < from {
			change.trend = "better"
		}
		changes = append(changes, change)
	}
	return changes
}

func (c *CompareTab) pinOrUnpin() {
	if c.view.pin == nil {
		c.togglePin()
	} else {
		c.view.pin = nil
	}
}

func (c *CompareTab) lead() string {
	if c.view.pin == nil {
		return "Pin a plan, then select another to see the two side by side. " +
			"Or pin it and edit the scenario, say to add a replica or slow a link, to see before and after."
	}
	return c.pinVerdict()
}

func (c *CompareTab) action() string {
	if c.view.pin == nil {
		return "Pin this plan"
	}
	return "Stop comparing"
}
