package ui

import (
	"slices"
	"time"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/reading"
)

// CompareTab sets the pinned plan beside the selected one.
type CompareTab struct {
	*App
	made  memo[[2]*reading.Plan, sideBySide]
	trees [2]draw.Picture
}

const treesPause = 80 * time.Millisecond

type sideBySide struct {
	sides   []side
	costs   []costChange
	aspects []reading.Aspect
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
	c.drawSoon(difference)
	before, after := newSide(p.plan, p.answer.Result, p.index), newSide(v.reading, c.result(), v.selected)
	before.noun, before.step, after.noun, after.step = "pinned plan", c.repin, "selected plan", c.selectPlan
	aspects := difference.Aspects
	if v.whatIf() {
		before.name, after.name = "Before: "+before.name, "After: "+after.name
		aspects = slices.Insert(aspects, 0, reading.NewAspect("Scenario", p.edits), reading.NewAspect("Front", reading.Bests(p.answer.Result, c.result())))
	} else {
		before.name = "Pinned: " + before.name
	}
	return sideBySide{[]side{before, after}, costChanges(p.plan.Cost, v.plan.Cost), aspects}
}

// drawSoon draws the two trees in a task of their own, and not at all if the selection moves on first.
func (c *CompareTab) drawSoon(difference reading.Difference) {
	pinned, selected, result := c.view.pin.plan, c.view.reading, c.result()
	// Both trees take their colours from one list of sites, whatever an edit did to it.
	earlier := *c.view.pin.answer.Result
	earlier.Sites = slices.Concat(result.Sites, earlier.Sites)
	c.host.After(treesPause, func() {
		if c.made.key != [2]*reading.Plan{pinned, selected} {
			return
		}
		c.trees[0] = draw.Tree(pinned.Plan, &earlier, draw.TreeView{Selected: -1, Limit: nodesInTree, Flags: difference.Before})
		c.trees[1] = draw.Tree(selected.Plan, result, draw.TreeView{Selected: -1, Limit: nodesInTree, Flags: difference.After})
		c.host.Later(func() {
			c.host.Reveal(".compare figure:first-of-type .flag")
			c.host.Reveal(".compare figure:last-of-type .flag")
		})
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
