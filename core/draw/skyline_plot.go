package draw

import (
	"strconv"

	"github.com/planfront/planfront/core/api"
)

// The area inside a SkylinePlot's axes, in the picture's units.
const (
	SkylineAreaWidth  = int(plotRight - plotLeft)
	SkylineAreaHeight = int(frontHeight - plotTop - plotFoot)
)

// SkylineAxis is a column along one side of a SkylinePlot.
type SkylineAxis struct {
	Column    string
	Low, High float64
	Maximized bool
}

// Share places a value on the axis, from 0 to 1.
func (a SkylineAxis) Share(value float64) float64 { return a.scale().share(value) }

func (a SkylineAxis) scale() scale { return scale{low: a.Low, high: a.High} }

func (a SkylineAxis) title() string {
	const longest = 32
	if a.Maximized {
		return clip(a.Column, longest) + " (more is better)"
	}
	return clip(a.Column, longest) + " (less is better)"
}

// SkylinePlot is the frame around a table's rows, which are too many for shapes: a host paints them over it.
type SkylinePlot struct {
	X, Y SkylineAxis
	// Pruned holds the height of the pruned region at each unit of the area's width.
	// Both count from the worse side.
	Pruned []int
}

// Picture draws the axes and the pruned region, and a ring around the marked x and y, if any are given.
func (p SkylinePlot) Picture(marked ...float64) Picture {
	g := grid{height: frontHeight, x: p.X.scale(), y: p.Y.scale()}
	g.x.ticks, g.y.ticks = evenTicks(p.X.Low, p.X.High), evenTicks(p.Y.Low, p.Y.High)
	shapes := append(g.lines(p.X.title(), p.Y.title(), tickLabel, tickLabel),
		p.region(g).filled(accent()).stroked(accent(), 1).with("class", "pruned", "fill-opacity", "0.1", "stroke-opacity", "0.45"))
	if len(marked) == 2 {
		shapes = append(shapes, circle(g.at(marked[0], marked[1]), 8).stroked(ink(), 2).with("class", "marked"))
	}
	return Picture{Title: "Rows by site: " + p.Y.Column + " against " + p.X.Column, Width: frontWidth, Height: frontHeight, Shapes: shapes}
}

func (p SkylinePlot) region(g grid) Shape {
	fromWorse := func(units, size int, axis SkylineAxis) float64 {
		if axis.Maximized {
			return float64(units) / float64(size)
		}
		return 1 - float64(units)/float64(size)
	}
	x := func(units int) string { return number(across(fromWorse(units, SkylineAreaWidth, p.X))) }
	y := func(units int) string { return number(g.up(fromWorse(units, SkylineAreaHeight, p.Y))) }
	commands, last := []string{"M", x(0), y(0)}, 0
	for i, height := range p.Pruned {
		if height != last {
			commands, last = append(commands, "H", x(i), "V", y(height)), height
		}
	}
	if last > 0 {
		commands = append(commands, "H", x(len(p.Pruned)), "V", y(0))
	}
	return path(append(commands, "Z")...)
}

// tickLabel drops the rounding error of a tick, and shortens a long one.
func tickLabel(tick float64) string {
	const longest = 8
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(tick, 'e', 11, 64), 64) // always a number
	if label := SkylineValue(rounded + 0); len(label) <= longest {
		return label
	}
	return strconv.FormatFloat(tick, 'g', 4, 64)
}

// SkylineCurve is how one method's answers grew with its traffic.
type SkylineCurve struct {
	Method  api.SkylineMethod
	Traffic api.SkylineTraffic
	// Steps are pairs of tuples sent and answers found, in order.
	Steps [][2]int
}

// NewSkylineCurve returns the curve of a result that a method was asked for.
func NewSkylineCurve(method api.SkylineMethod, result *api.SkylineResult) SkylineCurve {
	curve, stride := SkylineCurve{Method: method, Traffic: result.Traffic}, 1+len(result.Answers)/pointsInPath
	for i, answer := range result.Answers {
		// Each step is the last answer of a round, so that a batch stays upright.
		endsRound := i+1 == len(result.Answers) || result.Answers[i+1].AfterTuples > answer.AfterTuples
		if count := len(curve.Steps); endsRound && (count == 0 || i+1 == len(result.Answers) || i+1 >= curve.Steps[count-1][1]+stride) {
			curve.Steps = append(curve.Steps, [2]int{answer.AfterTuples, i + 1})
		}
	}
	return curve
}

// SkylinePaint returns a method's colour.
func SkylinePaint(method api.SkylineMethod) Paint {
	switch method {
	case api.SkylineADSUD:
		return accent()
	case api.SkylineEDSUD:
		return rival()
	case api.SkylineDSUD:
		return wire()
	case api.SkylineOneRound:
		return Paint{"site-3", "#20a95b"}
	}
	return ink()
}

// SkylineCurves plots answers against tuples sent. The chosen method stands out, and a line marks shipping all rows.
func SkylineCurves(curves []SkylineCurve, chosen api.SkylineMethod, rows int) Picture {
	least, most, answers := float64(max(rows, 1)), float64(max(rows, 1)), 0
	for _, c := range curves {
		least, most = min(least, float64(max(c.Traffic.Tuples, 1))), max(most, float64(c.Traffic.Tuples))
		for _, step := range c.Steps {
			least, answers = min(least, float64(step[0])), max(answers, step[1])
		}
	}
	top := float64(max(answers, mostTicks))
	g := grid{height: frontHeight, x: logScale(least, max(most, 10*least)), y: scale{high: top * 1.08, ticks: wholeTicks(top)}}
	at := func(tuples, found int) point { return g.at(float64(max(tuples, 1)), float64(found)) }
	all := at(rows, 0)
	shapes := append(g.lines("Tuples sent (log scale)", "Answers", Count, Count),
		line(all, point{all.x, plotTop}).stroked(muted(), 1).with("stroke-dasharray", "2 3"),
		text(point{all.x, plotTop - 5}, 11, muted(), "all rows").anchored("middle"))
	for _, c := range curves {
		commands, found := []string{"M", point{plotLeft, all.y}.String()}, 0
		for _, step := range c.Steps {
			corner := at(step[0], step[1])
			commands, found = append(commands, "H", number(corner.x), "V", number(corner.y)), step[1]
		}
		end, width := at(c.Traffic.Tuples, found), 1.5
		if c.Method == chosen {
			width = 2.5
		}
		curve := path(append(commands, "H", number(end.x))...).stroked(SkylinePaint(c.Method), width).with("data-method", string(c.Method), "stroke-linejoin", "round")
		if c.Method == api.SkylineAuto {
			curve = curve.with("stroke-dasharray", "2 5") // It mostly lies on the curve of the method that it picks.
		}
		shapes = append(shapes, curve, circle(end, 3.5).filled(SkylinePaint(c.Method)).stroked(paper(), 1))
	}
	return Picture{Title: "Answers against tuples sent, for each method", Width: frontWidth, Height: frontHeight, Shapes: shapes}
}
