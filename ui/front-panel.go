package ui

import (
	"slices"

	"github.com/vugu/vugu"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/kit"
)

// FrontPanel plots the front and sets the selected plan beside the baselines.
type FrontPanel struct {
	*App
	made memo[plotKey, draw.Picture]
}

// Init implements vugu's hook for a new component.
func (c *FrontPanel) Init() {
	c.host.Later(func() {
		c.host.WatchSize(".front .plot", func(width, height float64) { c.view.plotAspect = height / width })
	})
}

func (a *App) frontView() draw.FrontView {
	v, other := &a.view, a.overlay()
	view := draw.FrontView{
		X: v.x, Y: v.y, Selected: v.selected, Limit: plansInPlot, Close: v.close,
		Other: other.costs, OtherName: other.name, Limits: v.limits, Aspect: v.plotAspect,
	}
	if v.pin != nil {
		view.Pinned = &v.pin.plan.Cost
	}
	return view
}

// plotKey changes whenever frontView does.
type plotKey struct {
	result   *api.Result
	x, y     draw.Axis
	selected int
	close    bool
	other    *api.Cost
	limits   api.Max
	pinned   *api.Cost
	aspect   float64
}

func (a *App) plotKey() plotKey {
	view := a.frontView()
	return plotKey{a.result(), view.X, view.Y, view.Selected, view.Close, a.overlay().identity(), view.Limits, view.Pinned, view.Aspect}
}

type axisControl struct {
	name, label string
	axis        *draw.Axis
}

func (c *FrontPanel) controls() []axisControl {
	return []axisControl{{"X", "Horizontal axis", &c.view.x}, {"Y", "Vertical axis", &c.view.y}}
}

func (c *FrontPanel) objectives() []api.Objective { return api.Objectives() }

func (c *FrontPanel) setAxis(axis *draw.Axis, objective string) {
	*axis, c.view.axesChosen = draw.AxisFor(c.result(), api.Objective(objective)), true
}

func (c *FrontPanel) toggleLog(axis *draw.Axis) { axis.Log, c.view.axesChosen = !axis.Log, true }

func (c *FrontPanel) picture() draw.Picture {
	return c.made.get(c.plotKey(), func() draw.Picture { return draw.Front(c.result(), c.frontView()) })
}

// key walks the plans in the order that they are plotted.
func (c *FrontPanel) key(event vugu.DOMEvent) {
	order := c.frontView().Order(c.result().Plans)
	kit.Move(event, slices.Index(order, c.view.selected), len(order), func(to int) { c.selectPlan(order[to]) })
}

// compared lists the baselines, behind the selected plan if that is not one of them.
func (c *FrontPanel) compared() []int {
	plans := len(c.result().Plans)
	indexes := []int{0}
	if c.view.selected < plans {
		indexes[0] = c.view.selected
	}
	for i := range c.result().Baselines {
		indexes = append(indexes, plans+i)
	}
	return indexes
}

func (c *FrontPanel) hint() string {
	hint := "Lower left is better. Click a plan or use the arrow keys."
	if len(c.result().Baselines) == 0 {
		return hint + " The obvious plans break a constraint, so there are no baselines."
	}
	return hint + " Hollow ones win on another objective."
}
