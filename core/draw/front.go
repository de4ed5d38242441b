package draw

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
)

// FrontView chooses how Front plots a result.
type FrontView struct {
	X, Y Axis
	// Selected is the index of the plan that stands out, or -1.
	Selected int
	// Limit is the most plans drawn. Past it, one stands for its close neighbours.
	Limit int
	// Close leaves out the baselines, which often lie so far off that the front shrinks to a speck.
	Close bool
}

const (
	frontWidth, frontHeight = 400.0, 380.0
	plotLeft, plotRight     = 64.0, frontWidth - 12
	plotTop, plotBottom     = 28.0, frontHeight - 44
)

// Front plots the plans as dots and the baselines as lettered diamonds. A line
// joins the plans that none beats on both axes; the others, which are on the
// front for a third objective, are hollow.
func Front(result *api.Result, view FrontView) Picture {
	plans := Choices(result)
	if view.Close {
		plans = result.Plans
	}
	p := plot{result: result, view: view, plans: plans}
	p.x, p.y = view.X.scale(plans), view.Y.scale(plans)
	return Picture{
		Title: "Pareto front of " + Counted(float64(len(result.Plans)), "plan") + ": " +
			string(view.Y.Objective) + " against " + string(view.X.Objective),
		Width: frontWidth, Height: frontHeight,
		Shapes: slices.Concat(p.axes(), p.baselines(), p.dots()),
	}
}

// Order returns the indexes of plans from left to right, and upwards where level.
func (v FrontView) Order(plans []api.Plan) []int {
	order := make([]int, len(plans))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := plans[i].Cost, plans[j].Cost
		return cmp.Or(cmp.Compare(a.Of(v.X.Objective), b.Of(v.X.Objective)), cmp.Compare(a.Of(v.Y.Objective), b.Of(v.Y.Objective)))
	})
	return order
}

// BaselineLetter returns the letter that marks a baseline in the plot.
func BaselineLetter(baseline int) string { return string(rune('A' + baseline)) }

type plot struct {
	result *api.Result
	view   FrontView
	plans  []api.Plan
	x, y   scale
}

func across(share float64) float64 { return plotLeft + share*(plotRight-plotLeft) }
func up(share float64) float64     { return plotBottom - share*(plotBottom-plotTop) }

func (p plot) place(index int) point {
	cost := p.plans[index].Cost
	return point{across(p.x.share(cost.Of(p.view.X.Objective))), up(p.y.share(cost.Of(p.view.Y.Objective)))}
}

func (p plot) axes() []Shape {
	var shapes []Shape
	for _, tick := range p.x.ticks {
		x := across(p.x.share(tick))
		label := p.x.label(p.view.X.Objective, tick)
		shapes = append(shapes, line(point{x, plotTop}, point{x, plotBottom}).stroked(rule(), 1),
			text(point{min(x, frontWidth-textWidth(label, 11)/2), plotBottom + 17}, 11, muted(), label).anchored("middle"))
	}
	for _, tick := range p.y.ticks {
		y := up(p.y.share(tick))
		shapes = append(shapes, line(point{plotLeft, y}, point{plotRight, y}).stroked(rule(), 1),
			text(point{plotLeft - 7, y + 4}, 11, muted(), p.y.label(p.view.Y.Objective, tick)).anchored("end"))
	}
	origin := point{plotLeft, plotBottom}
	shapes = append(shapes,
		path("M", point{plotLeft, plotTop}.String(), "L", origin.String(), "H", number(plotRight)).stroked(wire(), 1),
		text(point{across(0.5), frontHeight - 7}, 12, ink(), axisTitle(p.view.X)).anchored("middle").bold(),
		text(point{8, 15}, 12, ink(), axisTitle(p.view.Y)).bold())
	if p.x.zeroSlot > 0 {
		shapes = append(shapes, axisBreak(point{across(p.x.zeroSlot * 0.7), plotBottom}, 4, 0))
	}
	if p.y.zeroSlot > 0 {
		shapes = append(shapes, axisBreak(point{plotLeft, up(p.y.zeroSlot * 0.7)}, 0, 5))
	}
	return shapes
}

func axisTitle(axis Axis) string {
	if axis.Log {
		return Capitalized(string(axis.Objective)) + " (log scale)"
	}
	return Capitalized(string(axis.Objective))
}

// axisBreak draws two slashes, dx and dy apart, between zero and the rest of a log scale.
func axisBreak(at point, dx, dy float64) Shape {
	return path("M", at.plus(-4, 4).String(), "l 8 -8 M", at.plus(dx-4, dy+4).String(), "l 8 -8").
		stroked(muted(), 1).with("class", "break")
}

// dots draws the front: its line, then its plans with the selected one on top.
func (p plot) dots() []Shape {
	var steps []string
	var hollow, filled, selected []Shape
	lowest := math.Inf(1)
	for _, index := range p.thinned() {
		at, radius := p.place(index), 5.0
		if len(p.result.Plans) > 40 {
			radius = 4
		}
		dot, layer := circle(at, radius-0.5).filled(paper()).stroked(accent(), 1.5), &hollow
		if cost := p.plans[index].Cost.Of(p.view.Y.Objective); cost < lowest {
			lowest, dot, layer = cost, circle(at, radius+0.5).filled(accent()).stroked(paper(), 1), &filled
			if len(steps) == 0 {
				steps = append(steps, "M", at.String())
			}
			steps = append(steps, "H", number(at.x), "V", number(at.y))
		}
		dot = dot.with("class", "point", "data-plan", strconv.Itoa(index)).picks(index, p.tooltip(index)...)
		if index == p.view.Selected {
			selected = []Shape{halo(at, 10), dot.with("aria-current", "true")}
		} else {
			*layer = append(*layer, dot)
		}
	}
	if len(steps) > 0 {
		hollow = slices.Insert(hollow, 0, path(steps...).stroked(accent(), 1.5).with("stroke-opacity", "0.4", "pointer-events", "none"))
	}
	return slices.Concat(hollow, filled, selected)
}

func halo(at point, radius float64) Shape {
	return circle(at, radius).filled(accent()).stroked(accent(), 1.5).with("fill-opacity", "0.15", "pointer-events", "none")
}

// thinned returns the front from left to right, keeping one plan per cell of a
// grid that grows coarser until the view's limit is met.
func (p plot) thinned() []int {
	order := p.view.Order(p.result.Plans)
	for cell := 2.0; len(order) > max(p.view.Limit, 2); cell *= 1.3 {
		taken := map[point]bool{}
		order = slices.DeleteFunc(order, func(index int) bool {
			at := p.place(index)
			key := point{math.Floor(at.x / cell), math.Floor(at.y / cell)}
			crowded := taken[key]
			taken[key] = true
			return crowded && index != p.view.Selected
		})
	}
	return order
}

// baselines draws a diamond for each, wide enough to show behind a plan of the same cost.
func (p plot) baselines() []Shape {
	var shapes []Shape
	var letters []point
	for i := range p.plans[len(p.result.Plans):] {
		index := len(p.result.Plans) + i
		at := p.place(index)
		diamond := path("M", at.plus(0, -9).String(), "l 9 9 l -9 9 l -9 -9 Z").filled(paper()).stroked(muted(), 1.5).
			with("class", "point", "data-baseline", strconv.Itoa(i)).picks(index, p.tooltip(index)...)
		if index == p.view.Selected {
			shapes, diamond = append(shapes, halo(at, 13)), diamond.with("aria-current", "true")
		}
		letter := at.plus(13, -8)
		if slices.ContainsFunc(letters, func(other point) bool { return math.Hypot(other.x-letter.x, other.y-letter.y) < 14 }) {
			letter = at.plus(-13, -8)
		}
		letters = append(letters, letter)
		shapes = append(shapes, diamond, text(letter, 11, muted(), BaselineLetter(i)).anchored("middle").bold())
	}
	return shapes
}

func (p plot) tooltip(index int) []string {
	lines := []string{PlanName(p.result, index)}
	for _, objective := range api.Objectives() {
		if slices.Contains(p.result.Objectives, objective) || objective == p.view.X.Objective || objective == p.view.Y.Objective {
			lines = append(lines, string(objective)+": "+Quantity(objective, p.plans[index].Cost.Of(objective)))
		}
	}
	return lines
}
