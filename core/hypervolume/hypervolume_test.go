package hypervolume

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Points on a grid dominate whole cells, which can be counted.
func TestVolumeIsTheShareOfDominatedCells(t *testing.T) {
	const side = 5
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 200 {
		axes := 1 + trial%5
		cells := int(math.Pow(side, float64(axes)))
		corner := func(cell int) (p []float64) {
			for range axes {
				p, cell = append(p, float64(cell%side)/side), cell/side
			}
			return p
		}
		var front Front
		points := [][]float64{slices.Repeat([]float64{1.5}, axes)}
		for range random.IntN(30) {
			points = append(points, corner(random.IntN(cells)))
		}
		for _, p := range points {
			front.Add(p)
		}
		want := 0.0
		for cell := range cells {
			at := corner(cell)
			if slices.ContainsFunc(points, func(p []float64) bool { return covers(p, at) }) {
				want += 1 / float64(cells)
			}
		}
		if got := Of(points); math.Abs(got-want) > 1e-9 || math.Abs(front.Volume()-want) > 1e-9 {
			t.Fatalf("%v: %g at once and %g one by one, want %g", points, got, front.Volume(), want)
		}
	}
}
