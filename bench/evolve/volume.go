package main

import (
	"fmt"
	"math"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/hypervolume"
)

// shares returns each front's hypervolume as a share of that of all of them together.
//
// Each axis is the logarithm of a cost. It runs from the least of any plan to a
// tenth of its length past the most, and over at least a factor of two, so that
// a negligible difference does not fill the box.
func shares(results ...*api.Result) []float64 {
	var all [][]float64
	fronts := make([][][]float64, len(results))
	for i, result := range results {
		for _, plan := range result.Plans {
			point := make([]float64, len(result.Objectives))
			for axis, objective := range result.Objectives {
				point[axis] = math.Log2(max(plan.Cost.Of(objective), leastCost(objective)))
			}
			fronts[i], all = append(fronts[i], point), append(all, point)
		}
	}
	for axis := range results[0].Objectives {
		least, most := math.Inf(1), math.Inf(-1)
		for _, point := range all {
			least, most = min(least, point[axis]), max(most, point[axis])
		}
		for _, point := range all {
			point[axis] = (point[axis] - least) / max(1, 1.1*(most-least))
		}
	}
	volumes, whole := make([]float64, len(fronts)), hypervolume.Of(all)
	for i, front := range fronts {
		volumes[i] = hypervolume.Of(front) / whole
	}
	return volumes
}

// leastCost stands in for zero, which has no logarithm.
func leastCost(objective api.Objective) float64 {
	if objective == api.Latency || objective == api.Work {
		return 1e-6
	}
	return 1
}

// tally counts how often the first of two figures is the higher.
type tally struct {
	ahead, level, behind int
	sums                 [2]float64
}

func (t *tally) add(first, second float64) {
	const tolerance = 1e-6
	switch {
	case first > second+tolerance:
		t.ahead++
	case second > first+tolerance:
		t.behind++
	default:
		t.level++
	}
	t.sums[0], t.sums[1] = t.sums[0]+first, t.sums[1]+second
}

func (t tally) count() int { return t.ahead + t.level + t.behind }

func (t tally) mean(which int) float64 { return t.sums[which] / float64(t.count()) }

func (t tally) String() string { return fmt.Sprintf("%d, %d, %d", t.ahead, t.level, t.behind) }
