package results

import (
	"slices"

	"github.com/vugu/vugu"

	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/kit"
)

// PlansTab shows the whole front in parallel coordinates, above a page of its table.
type PlansTab struct {
	*Results
	made lazy[parallelKey]
}

type parallelKey struct {
	plotKey
	width float64
}

// Init implements vugu's hook for a new component.
func (c *PlansTab) Init() {
	c.frame.Later(func() {
		c.frame.WatchSize(".parallel", func(width, _ float64) { c.plot.parallelWidth = width })
	})
}

func (c *PlansTab) picture() draw.Picture {
	const narrowest = 320
	result, view := c.Result(), c.frontView()
	key := parallelKey{c.plotKey(), max(c.plot.parallelWidth, narrowest)}
	return c.made.picture(&c.painter, len(result.Plans) > fewPlans, key, func() draw.Picture { return draw.Parallel(result, view, key.width) })
}

func (c *PlansTab) pick(index int) {
	if c.made.Key.result == c.Result() {
		c.selectPlan(index)
	}
}

// key walks the plans in the order of the table.
func (c *PlansTab) key(event vugu.DOMEvent) {
	sorted := c.ranking.sorted
	kit.Move(event, slices.Index(sorted, c.plan.index), len(sorted), func(to int) { c.selectPlan(sorted[to]) })
}

// rows lists a page of the front, and the baselines.
func (c *PlansTab) rows() []int {
	var rows []int
	for _, at := range pageAround(c.ranking.page*itemsPerPage, len(c.ranking.sorted)) {
		rows = append(rows, c.ranking.sorted[at])
	}
	for i := range c.Result().Baselines {
		rows = append(rows, len(c.ranking.sorted)+i)
	}
	return rows
}

func (c *PlansTab) pages() int { return (len(c.ranking.sorted)-1)/itemsPerPage + 1 }

func (c *PlansTab) turnTo(page int) { c.ranking.page = page }
