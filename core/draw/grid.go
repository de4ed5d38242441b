package draw

import (
	"cmp"
	"math"
	"slices"

	"github.com/planfront/planfront/core/api"
)

const (
	frontWidth, frontHeight = 400.0, 380.0
	plotLeft, plotRight     = 64.0, frontWidth - 12
	plotTop, plotFoot       = 28.0, 44.0
)

// grid is the area of a plot, with its two scales.
type grid struct {
	height float64
	x, y   scale
}

func across(share float64) float64 { return plotLeft + share*(plotRight-plotLeft) }

func (g grid) up(share float64) float64 {
	return g.height - plotFoot - share*(g.height-plotFoot-plotTop)
}

func (g grid) at(x, y float64) point { return point{across(g.x.share(x)), g.up(g.y.share(y))} }

// lines draws the axes with their ticks and titles.
func (g grid) lines(xTitle, yTitle string, xLabel, yLabel func(float64) string) []Shape {
	var shapes []Shape
	bottom := g.up(0)
	for _, tick := range g.x.ticks {
		x, label := across(g.x.share(tick)), xLabel(tick)
		shapes = append(shapes, line(point{x, plotTop}, point{x, bottom}).stroked(rule(), 1),
			text(point{min(x, frontWidth-textWidth(label, 11)/2), bottom + 17}, 11, muted(), label).anchored("middle"))
	}
	for _, tick := range g.y.ticks {
		y := g.up(g.y.share(tick))
		shapes = append(shapes, line(point{plotLeft, y}, point{plotRight, y}).stroked(rule(), 1),
			text(point{plotLeft - 7, y + 4}, 11, muted(), yLabel(tick)).anchored("end"))
	}
	shapes = append(shapes,
		path("M", point{plotLeft, plotTop}.String(), "L", point{plotLeft, bottom}.String(), "H", number(plotRight)).stroked(wire(), 1),
		text(point{across(0.5), g.height - 7}, 12, ink(), xTitle).anchored("middle").bold(),
		text(point{8, 15}, 12, ink(), yTitle).bold())
	if g.x.zeroSlot > 0 {
		shapes = append(shapes, axisBreak(point{across(g.x.zeroSlot * 0.7), bottom}, 4, 0))
	}
	if g.y.zeroSlot > 0 {
		shapes = append(shapes, axisBreak(point{plotLeft, g.up(g.y.zeroSlot * 0.7)}, 0, 5))
	}
	return shapes
}

// axisBreak draws two slashes, dx and dy apart, between zero and the rest of a log scale.
func axisBreak(at point, dx, dy float64) Shape {
	return path("M", at.plus(-4, 4).String(), "l 8 -8 M", at.plus(dx-4, dy+4).String(), "l 8 -8").
		stroked(muted(), 1).with("class", "break")
}

// space is a grid over two objectives.
type space struct {
	grid
	xAxis, yAxis Axis
}

func newSpace(height float64, x, y Axis, costs []api.Cost) space {
	return space{grid{height, x.scale(costs), y.scale(costs)}, x, y}
}

func (s space) place(cost api.Cost) point {
	return s.at(cost.Of(s.xAxis.Objective), cost.Of(s.yAxis.Objective))
}

func (s space) axes() []Shape {
	return s.lines(axisTitle(s.xAxis), axisTitle(s.yAxis),
		func(tick float64) string { return s.x.label(s.xAxis.Objective, tick) },
		func(tick float64) string { return s.y.label(s.yAxis.Objective, tick) })
}

func axisTitle(axis Axis) string {
	if axis.Log {
		return ObjectiveName(axis.Objective) + " (log scale)"
	}
	return ObjectiveName(axis.Objective)
}

// other draws a second front as squares, which show around a dot of the same cost unless there are many.
func (s space) other(costs []api.Cost) []Shape {
	if len(costs) == 0 {
		return nil
	}
	sorted := slices.SortedFunc(slices.Values(costs), func(a, b api.Cost) int {
		return cmp.Or(cmp.Compare(s.place(a).x, s.place(b).x), cmp.Compare(s.place(b).y, s.place(a).y))
	})
	var squares, commands []string
	lowest, side, stroke := math.Inf(-1), 12.0, 1.4
	if len(costs) > 16 {
		side, stroke = 7, 1.1
	}
	square := "h " + number(side) + " v " + number(side) + " h " + number(-side) + " Z"
	for _, cost := range Sampled(sorted, pointsInPath) {
		at := s.place(cost)
		squares = append(squares, "M", at.plus(-side/2, -side/2).String(), square)
		if len(commands) == 0 {
			commands = []string{"M", at.String()}
		}
		if at.y > lowest {
			lowest, commands = at.y, append(commands, "H", number(at.x), "V", number(at.y))
		}
	}
	return []Shape{
		path(commands...).stroked(rival(), 1.2).with("stroke-dasharray", "3 3", "stroke-opacity", "0.7"),
		path(squares...).stroked(rival(), stroke).with("class", "other"),
	}
}
