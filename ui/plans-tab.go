package ui

import (
	"slices"

	"github.com/vugu/vugu"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/kit"
	"github.com/planfront/planfront/ui/reading"
)

// PlansTab shows the whole front in parallel coordinates, above a page of its table.
type PlansTab struct {
	*App
	made lazy[parallelKey]
}

type parallelKey struct {
	plotKey
	width float64
}

// Init implements vugu's hook for a new component.
func (c *PlansTab) Init() {
	c.host.Later(func() {
		c.host.WatchSize(".parallel", func(width, _ float64) { c.view.parallelWidth = width })
	})
}

func (c *PlansTab) picture() draw.Picture {
	const narrowest = 320
	result, view := c.result(), c.frontView()
	key := parallelKey{c.plotKey(), max(c.view.parallelWidth, narrowest)}
	return c.made.picture(c.App, len(result.Plans) > fewPlans, key, func() draw.Picture { return draw.Parallel(result, view, key.width) })
}

func (c *PlansTab) pick(index int) {
	if c.made.key.result == c.result() {
		c.selectPlan(index)
	}
}

// key walks the plans in the order of the table.
func (c *PlansTab) key(event vugu.DOMEvent) {
	sorted := c.view.sorted
	kit.Move(event, slices.Index(sorted, c.view.selected), len(sorted), func(to int) { c.selectPlan(sorted[to]) })
}

// rows lists a page of the front, and the baselines.
func (c *PlansTab) rows() []int {
	var rows []int
	for _, at := range pageAround(c.view.page*itemsPerPage, len(c.view.sorted)) {
		rows = append(rows, c.view.sorted[at])
	}
	for i := range c.result().Baselines {
		rows = append(rows, len(c.view.sorted)+i)
	}
	return rows
}

func (c *PlansTab) pages() int { return (len(c.view.sorted)-1)/itemsPerPage + 1 }

func (c *PlansTab) turnTo(page int) { c.view.page = page }

func (c *PlansTab) objectives() []api.Objective { return api.Objectives() }

// sortBy sorts the table by a column, or the other way round if it is so already.
func (v *view) sortBy(column reading.Column) {
	v.order = reading.Order{By: column, Descending: v.order.By == column && !v.order.Descending}
	v.sorted, v.page = v.front.Sorted(v.order), 0
}
