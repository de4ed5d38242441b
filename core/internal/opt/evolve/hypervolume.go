package evolve

import (
	"math"

	"github.com/planfront/planfront/core/hypervolume"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

// volumeTracker follows the hypervolume of a run. The first costs that it sees fix the box.
type volumeTracker struct {
	objectives []int
	axes       []axis
	front      hypervolume.Front
}

// axis maps costs from zero to twice the first worst onto 0 to 1. It is
// logarithmic above its unit, as a run can gain many orders of magnitude.
type axis struct {
	unit, length float64
}

func newAxis(costs []pareto.Vector, objective int) axis {
	const headroom = 1000
	unit, worst := 1.0, 0.0
	for _, cost := range costs {
		worst = max(worst, cost[objective])
		if cost[objective] > 0 {
			unit = min(unit, cost[objective]/headroom)
		}
	}
	return axis{unit: unit, length: math.Log(2 + 2*worst/unit)}
}

// add returns the hypervolume of these costs and all earlier ones.
func (t *volumeTracker) add(costs []pareto.Vector) float64 {
	if t.axes == nil && len(costs) > 0 {
		for _, objective := range t.objectives {
			t.axes = append(t.axes, newAxis(costs, objective))
		}
	}
	for _, cost := range costs {
		point := make([]float64, len(t.axes))
		for i, a := range t.axes {
			point[i] = math.Log1p(cost[t.objectives[i]]/a.unit) / a.length
		}
		t.front.Add(point)
	}
	return t.front.Volume()
}
