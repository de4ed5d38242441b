package draw

import (
	"cmp"
	"slices"

	"github.com/planfront/planfront/core/api"
)

const workloadChartHeight = 190.0

// WorkloadCosts draws two bars: the queries apart, and the setup followed by the queries together.
// The selected query's parts stand out, and a click on any part picks its query.
func WorkloadCosts(result *api.WorkloadResult, selected int) Picture {
	const left, width, barHeight, mostParts = 14.0, frontWidth - 28, 34.0, 60
	cost := result.Cost
	quantity := func(value float64) string { return Quantity(cost.Objective, value) }
	var shapes []Shape
	var at point
	bar := func(y float64, name string, total float64) {
		at = point{left, y + 9}
		shapes = append(shapes, text(point{left, y}, 12, ink(), name).bold(), text(point{left + width, y}, 12, ink(), quantity(total)).anchored("end").bold(),
			box(at, width, barHeight, 3).stroked(rule(), 1))
	}
	part := func(value float64, label, name string, position int) {
		length, pen := width*value/cost.Separate, ink()
		if !(length > 0) {
			return
		}
		shape := box(at, length, barHeight, 3).filled(wire()).with("fill-opacity", "0.45").stroked(paper(), 1)
		if label == "Setup" {
			shape, pen = box(at, length, barHeight, 3).filled(accent()).stroked(paper(), 1), paper()
		} else if position >= 0 && position == selected {
			shape = box(at.plus(1, 1), max(length-2, 1), barHeight-2, 3).filled(accent()).with("fill-opacity", "0.16").stroked(accent(), 2)
		}
		parts := []Shape{shape}
		if textWidth(label, 11)+6 < length {
			parts = append(parts, text(at.plus(length/2, 21), 11, pen, label).anchored("middle").bold())
		}
		shapes, at = append(shapes, Shape{Tag: "g", Children: parts}.picks(position, name+": "+quantity(value))), at.plus(length, 0)
	}
	queries := func(total float64, of func(api.WorkloadQuery) float64) {
		if len(result.Queries) > mostParts {
			part(total, "Queries", "All queries", -1)
			return
		}
		for i, q := range result.Queries {
			part(q.Frequency*of(q), Count(float64(i+1)), QueryName(i), i)
		}
	}
	bar(32, "Apart", cost.Separate)
	queries(cost.Separate, func(q api.WorkloadQuery) float64 { return q.Separate })
	bar(112, "Together", cost.Shared)
	part(cost.Setup, "Setup", "Setup", -1)
	queries(cost.Shared-cost.Setup, func(q api.WorkloadQuery) float64 { return q.Shared })
	return Picture{
		Title: quantity(cost.Separate) + " apart, and " + quantity(cost.Shared) + " together", Width: frontWidth, Height: workloadChartHeight, Shapes: shapes,
	}
}

// WorkloadHistory plots the best and the mean cost of each of the GA's generations. There must be at least one.
func WorkloadHistory(history []api.WorkloadProgress, objective api.Objective) Picture {
	first, last := history[0], history[len(history)-1]
	most := slices.MaxFunc(history, func(a, b api.WorkloadProgress) int { return cmp.Compare(a.Mean, b.Mean) }).Mean
	end, top := float64(max(last.Generation, mostTicks)), cmp.Or(most, 1)*1.05
	g := grid{height: workloadChartHeight, x: scale{high: end * 1.02, ticks: wholeTicks(end)}, y: scale{high: top, ticks: evenTicks(0, top)}}
	curve := func(of func(api.WorkloadProgress) float64) Shape {
		var commands []string
		for _, p := range history {
			commands = append(commands, "L", g.at(float64(p.Generation), of(p)).String())
		}
		commands[0] = "M"
		return path(commands...).with("stroke-linejoin", "round")
	}
	quantity := func(value float64) string { return Quantity(objective, value) }
	shapes := append(g.lines("Generation", ObjectiveName(objective), Count, quantity),
		curve(func(p api.WorkloadProgress) float64 { return p.Mean }).stroked(wire(), 1.5),
		curve(func(p api.WorkloadProgress) float64 { return p.Best }).stroked(accent(), 2).with("class", "curve"),
		circle(g.at(float64(last.Generation), last.Best), 4).filled(accent()).stroked(paper(), 1.5))
	return Picture{
		Title: "The best cost goes from " + quantity(first.Best) + " to " + quantity(last.Best) + " over " + Counted(float64(last.Generation), "generation"),
		Width: frontWidth, Height: workloadChartHeight, Shapes: shapes,
	}
}
