package reading

import (
	"cmp"
	"math"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// Front holds what is worked out once for each result.
type Front struct {
	// Knee is draw.Knee's.
	Knee int

	result    *api.Result
	plans     []api.Plan
	standings [][]float64
	stops     map[api.Objective][]float64
}

// NewFront reads a result, whose plans need no trees.
func NewFront(result *api.Result) *Front {
	f := &Front{Knee: draw.Knee(result), result: result, plans: draw.Choices(result), standings: draw.Standings(result), stops: map[api.Objective][]float64{}}
	for _, objective := range result.Objectives {
		var values []float64
		for _, plan := range result.Plans {
			values = append(values, plan.Cost.Of(objective))
		}
		slices.Sort(values)
		f.stops[objective] = slices.CompactFunc(values, level)
	}
	return f
}

const rounding = 1e-9

// level reports whether two costs differ by rounding alone.
func level(a, b float64) bool { return math.Abs(a-b) <= rounding*max(a, b) }

// Plan returns a plan or a baseline.
func (f *Front) Plan(index int) api.Plan { return f.plans[index] }

// Has reports whether an index is that of a plan or a baseline.
func (f *Front) Has(index int) bool { return index >= 0 && index < len(f.plans) }

// Standing returns a plan's entry in draw.Standings.
func (f *Front) Standing(index int) []float64 { return f.standings[index] }

// Stops returns the front's different costs on an objective, rising. A slider has a stop at each.
func (f *Front) Stops(objective api.Objective) []float64 { return f.stops[objective] }

// Meeting counts the plans of the front that meet the limits.
func (f *Front) Meeting(limits api.Max) (count int) {
	for _, plan := range f.result.Plans {
		if draw.Within(plan.Cost, limits) {
			count++
		}
	}
	return count
}

// Nearest returns the plan of the front that meets the limits and lies closest to a standing, or -1 if none meets them.
func (f *Front) Nearest(standing []float64, limits api.Max) int {
	nearest, least := -1, math.Inf(1)
	for i, plan := range f.result.Plans {
		distance := 0.0
		for k := range min(len(standing), len(f.standings[i])) {
			distance = math.Hypot(distance, standing[k]-f.standings[i][k])
		}
		if (nearest < 0 || distance < least) && draw.Within(plan.Cost, limits) {
			nearest, least = i, distance
		}
	}
	return nearest
}

// Find returns the plan or baseline with another's name and costs, or -1.
func (f *Front) Find(other api.Plan) int {
	return slices.IndexFunc(f.plans, func(plan api.Plan) bool {
		return plan.Name == other.Name && !slices.ContainsFunc(api.Objectives(), func(o api.Objective) bool { return !level(plan.Cost.Of(o), other.Cost.Of(o)) })
	})
}

// Column is what a table of plans is sorted by: an objective, ByNumber or ByRobustness.
type Column string

// The columns besides the objectives.
const (
	ByNumber     Column = ""
	ByRobustness Column = "robustness"
)

// Order is a way to sort plans.
type Order struct {
	By         Column
	Descending bool
}

// Sorted returns the front's plans in an order. Those that are level keep their own.
func (f *Front) Sorted(order Order) []int {
	keys := make([]float64, len(f.result.Plans))
	for i, plan := range f.result.Plans {
		keys[i] = plan.Cost.Of(api.Objective(order.By))
		if order.By == ByNumber {
			keys[i] = float64(i)
		} else if order.By == ByRobustness && plan.Robustness != nil {
			keys[i] = *plan.Robustness
		}
		if order.Descending {
			keys[i] = -keys[i]
		}
	}
	return ranked(keys)
}

// ranked returns the indexes of keys, from the least up.
func ranked(keys []float64) []int {
	indexes := make([]int, len(keys))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortStableFunc(indexes, func(i, j int) int { return cmp.Compare(keys[i], keys[j]) })
	return indexes
}

// Limited returns limits with the one on an objective replaced. Nil lifts it.
func Limited(limits api.Max, objective api.Objective, most *float64) api.Max {
	switch objective {
	case api.Latency:
		limits.Latency = most
	case api.Work:
		limits.Work = most
	case api.Network:
		limits.Network = most
	case api.Money:
		limits.Money = most
	case api.Rows:
		limits.Rows = most
	}
	return limits
}

// Usable returns those of some limits that have a slider, and are not negative.
func (f *Front) Usable(limits api.Max) (usable api.Max) {
	for _, objective := range f.result.Objectives {
		if most := limits.Of(objective); most != nil && *most >= 0 {
			usable = Limited(usable, objective, most)
		}
	}
	return usable
}
