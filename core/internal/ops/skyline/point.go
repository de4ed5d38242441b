package skyline

import (
	"cmp"
	"math"
	"slices"

	"github.com/planfront/planfront/core/api"
)

// dominates reports whether a is nowhere worse than b and somewhere better.
func dominates(a, b []float64) bool {
	better := false
	for i, x := range a {
		if x > b[i] {
			return false
		}
		better = better || x < b[i]
	}
	return better
}

// lower and raise move a corner so that its box takes in a point.
func lower(corner, point []float64) {
	for i, x := range point {
		if x < corner[i] {
			corner[i] = x
		}
	}
}

func raise(corner, point []float64) {
	for i, x := range point {
		if x > corner[i] {
			corner[i] = x
		}
	}
}

// threshold is q with slack for rounding: in floats, 1 - 0.9 < 0.1. The floor
// lies well below accept, so no order of multiplication prunes what another would accept.
type threshold struct {
	// accept is the least probability of an answer.
	accept float64
	// floor is the least bound that is not pruned.
	floor float64
}

func newThreshold(q float64) threshold {
	// The absolute terms cover 1 - p where p is close to 1.
	return threshold{accept: float64(q*(1-1e-12)) - 1e-15, floor: float64(q*(1-1e-9)) - 2e-15}
}

// weights order points by a weighted sum. A point's key is never below that of a dominator.
type weights []float64

// weightsAcross gives each side of a box the same weight.
func weightsAcross(low, high []float64) weights {
	w := make(weights, len(low))
	for i := range w {
		if side := high[i] - low[i]; side > 0 {
			w[i] = min(1/side, api.LargestSkylineValue)
		}
	}
	return w
}

func (w weights) key(point []float64) float64 {
	sum := 0.0
	for i, weight := range w {
		sum += float64(weight * point[i]) // The conversion keeps any processor from fusing the two steps.
	}
	return sum
}

// roundingError bounds the difference between a point's key here and at a site that rounds otherwise.
func (w weights) roundingError(point []float64) float64 {
	sum := 0.0
	for i, weight := range w {
		sum += math.Abs(weight * point[i])
	}
	return float64(sum*1e-13) + 1e-300
}

// compare puts every point after its dominators, even where their keys are equal.
func (w weights) compare(a, b []float64) int {
	return cmp.Or(cmp.Compare(w.key(a), w.key(b)), slices.Compare(a, b))
}
