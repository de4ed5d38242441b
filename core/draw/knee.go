package draw

import (
	"slices"

	"github.com/planfront/planfront/core/api"
)

// rounding is the relative difference below which two costs count as the same.
const rounding = 1e-9

// Standings scales the costs of each plan in Choices, on each of the result's
// objectives, from 0 at the front's best to 1 at its worst. An objective on
// which the whole front is level counts as 0.
func Standings(result *api.Result) [][]float64 {
	costs := Costs(Choices(result))
	standings := make([][]float64, len(costs))
	for i := range standings {
		standings[i] = make([]float64, len(result.Objectives))
	}
	if len(result.Plans) == 0 {
		return standings
	}
	for k, objective := range result.Objectives {
		values := valuesOf(costs, objective)
		best, worst := slices.Min(values[:len(result.Plans)]), slices.Max(values[:len(result.Plans)])
		if worst-best <= worst*rounding {
			continue
		}
		for i, value := range values {
			standings[i][k] = (value - best) / (worst - best)
		}
	}
	return standings
}

// Knee returns the plan that no other improves on by more than it gives up,
// counted in Standings. On two objectives, that is the plan that lies farthest
// below the line between the front's ends.
//
// It returns -1 if the front does not bend that way, so that one of its ends,
// a plan that is the worst on some objective, does as well.
func Knee(result *api.Result) int {
	knee, least, bestEnd := -1, float64(len(result.Objectives)), 0.0
	for i, standing := range Standings(result)[:len(result.Plans)] {
		sum := 0.0
		for _, share := range standing {
			sum += share
		}
		switch {
		case slices.Contains(standing, 1):
			if bestEnd == 0 || sum < bestEnd {
				bestEnd = sum
			}
		case sum < least-rounding:
			knee, least = i, sum
		}
	}
	if least >= bestEnd-rounding {
		return -1
	}
	return knee
}

// Exceeds reports whether a cost is past the limit on an objective.
func Exceeds(cost api.Cost, limits api.Max, objective api.Objective) bool {
	most := limits.Of(objective)
	return most != nil && cost.Of(objective) > *most*(1+rounding)
}

// Within reports whether a cost meets every limit.
func Within(cost api.Cost, limits api.Max) bool {
	return !slices.ContainsFunc(api.Objectives(), func(o api.Objective) bool { return Exceeds(cost, limits, o) })
}
