package draw

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
)

// Evolution is a run of a genetic method, for Population and Hypervolume.
type Evolution struct {
	// Generations are the reports that ended them, in order. There is at least one.
	Generations []api.Progress
	// Shown is the index of the generation that stands out.
	Shown int
	// Planned is the number of generations that the run was asked for.
	Planned int
	// X and Y are the objectives that Population plots.
	X, Y api.Objective
	// Other is another search's front, for comparison.
	Other []api.Cost
	// Close fits the axes to the shown generation instead of the whole run.
	Close bool
}

const (
	evolutionHeight = 270.0
	// pointsInPath keeps a path's text short enough for any renderer.
	pointsInPath = 200
)

// Population plots one generation's plans, over the random start in grey.
func (e Evolution) Population() Picture {
	start, shown := e.Generations[0], e.Generations[e.Shown]
	all := slices.Concat(shown.Population, e.Other)
	if !e.Close {
		all = slices.Concat(all, start.Population, e.Generations[len(e.Generations)-1].Population)
	}
	s := newSpace(evolutionHeight, axisOver(all, e.X), axisOver(all, e.Y), all)
	shapes := s.axes()
	if !e.Close {
		shapes = append(shapes, s.cloud(start.Population).stroked(wire(), 5).with("class", "start", "stroke-opacity", "0.6"))
	}
	shapes = append(shapes, s.other(e.Other)...)
	shapes = append(shapes, s.cloud(shown.Population).stroked(accent(), 6).with("class", "population", "stroke-opacity", "0.85"))
	return Picture{
		Title: "Population of generation " + strconv.Itoa(shown.Generation) + ": " + string(e.Y) + " against " + string(e.X),
		Width: frontWidth, Height: evolutionHeight, Shapes: shapes,
	}
}

// cloud draws many dots as one shape, which is cheap to redraw.
func (s space) cloud(costs []api.Cost) Shape {
	var dots []string
	for _, cost := range Sampled(costs, pointsInPath) {
		dots = append(dots, "M", s.place(cost).String(), "h 0")
	}
	return path(dots...).with("stroke-linecap", "round")
}

// Sampled returns all items, or the given number of them at even steps from the first to the last.
func Sampled[T api.Cost | api.Progress](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	sample := make([]T, most)
	for i := range sample {
		sample[i] = items[i*(len(items)-1)/max(most-1, 1)]
	}
	return sample
}

// Hypervolume plots the hypervolume of each generation, with the shown one marked.
func (e Evolution) Hypervolume() Picture {
	first, shown, last := e.Generations[0], e.Generations[e.Shown], e.Generations[len(e.Generations)-1]
	end := float64(max(e.Planned, last.Generation, mostTicks))
	margin := max((last.Hypervolume-first.Hypervolume)*0.08, cmp.Or(last.Hypervolume, 1)*0.015) // keeps the ticks apart in three digits
	g := grid{height: evolutionHeight, x: scale{high: end * 1.02, ticks: wholeTicks(end)}, y: scale{low: first.Hypervolume - margin, high: last.Hypervolume + margin}}
	g.y.ticks = evenTicks(max(g.y.low, 0), g.y.high)
	g.y.ticks = slices.DeleteFunc(g.y.ticks, func(tick float64) bool { return tick > 1+1e-9 })
	at := func(p api.Progress) point { return g.at(float64(p.Generation), p.Hypervolume) }
	commands := []string{"M", at(first).String()}
	for _, generation := range Sampled(e.Generations, pointsInPath) {
		commands = append(commands, "L", at(generation).String())
	}
	area := path(append(slices.Clip(commands), "V", number(g.up(0)), "H", number(at(first).x), "Z")...)
	shapes := append(g.lines("Generation", "Hypervolume", Count, Fraction),
		area.filled(accent()).with("fill-opacity", "0.08"),
		path(commands...).stroked(accent(), 2).with("class", "curve", "stroke-linejoin", "round"),
		circle(at(shown), 5).filled(accent()).stroked(paper(), 1.5))
	return Picture{
		Title: "Hypervolume from " + Fraction(first.Hypervolume) + " to " + Fraction(last.Hypervolume) + " over " + Counted(float64(last.Generation), "generation"),
		Width: frontWidth, Height: evolutionHeight, Shapes: shapes,
	}
}
