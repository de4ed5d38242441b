// Package hypervolume measures a front by the share of the unit box that it
// dominates. Coordinates are costs from 0 to 1, and lower is better.
//
// The method is WFG (While, Bradstreet and Barone): a point adds its own box,
// less the volume of the other points clipped to that box.
package hypervolume

import (
	"cmp"
	"slices"
)

// Front is a growing set of points with their volume. The zero value is empty.
type Front struct {
	points [][]float64
	volume float64
}

// Of returns the volume that some points dominate.
func Of(points [][]float64) float64 {
	if len(points) == 0 {
		return 0
	}
	last := len(points[0]) - 1
	if last < 0 {
		return 1
	}
	// Along the last axis, each point's share of the other axes extends from it to the box's end.
	var section Front
	var volume float64
	for _, p := range slices.SortedFunc(slices.Values(points), func(a, b []float64) int { return cmp.Compare(a[last], b[last]) }) {
		volume += max(0, 1-p[last]) * section.Add(p[:last])
	}
	return volume
}

// Volume returns what the points so far dominate.
func (f *Front) Volume() float64 { return f.volume }

// Add keeps a point, and returns the volume that it gains.
func (f *Front) Add(point []float64) float64 {
	if slices.ContainsFunc(f.points, func(p []float64) bool { return covers(p, point) }) {
		return 0
	}
	box := 1.0
	for _, x := range point {
		box *= max(0, 1-x)
	}
	gain := max(0, box-Of(f.clippedTo(point)))
	f.points = append(slices.DeleteFunc(f.points, func(p []float64) bool { return covers(point, p) }), point)
	f.volume += gain
	return gain
}

func (f *Front) clippedTo(corner []float64) [][]float64 {
	clipped, all := make([][]float64, len(f.points)), slices.Repeat(corner, len(f.points))
	for i, p := range f.points {
		clipped[i] = all[i*len(corner):][:len(corner)]
		for axis, x := range p {
			clipped[i][axis] = max(corner[axis], x)
		}
	}
	return clipped
}

func covers(a, b []float64) bool {
	for axis := range a {
		if a[axis] > b[axis] {
			return false
		}
	}
	return true
}
