package draw

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/planfront/planfront/core/api"
)

// randomFront keeps those of some random costs that no other beats. Their units lie far apart.
func randomFront(random *rand.Rand, objectives []api.Objective) *api.Result {
	var costs []api.Cost
	bend := 0.3 + 2*random.Float64()
	for range 1 + random.IntN(30) {
		x := random.Float64()
		costs = append(costs, api.Cost{Latency: 1 + x, Work: 1e-3 * math.Pow(1-x, bend) * (1 + random.Float64()/9), Network: 1e9 * random.Float64()})
	}
	result := &api.Result{Objectives: objectives, Baselines: []api.Plan{{Name: "far off", Cost: api.Cost{Latency: 99}}}}
	for _, cost := range costs {
		if !slices.ContainsFunc(costs, func(other api.Cost) bool {
			return other != cost && !slices.ContainsFunc(objectives, func(o api.Objective) bool { return other.Of(o) > cost.Of(o) })
		}) {
			result.Plans = append(result.Plans, api.Plan{Cost: cost})
		}
	}
	return result
}

func TestKneeLiesFarthestBelowTheLineBetweenTheEnds(t *testing.T) {
	random, bent := rand.New(rand.NewPCG(5, 6)), 0
	for range 1000 {
		result := randomFront(random, []api.Objective{api.Latency, api.Work})
		order := FrontView{X: Axis{Objective: api.Latency}}.Order(result.Plans)
		a, b := result.Plans[order[0]].Cost, result.Plans[order[len(order)-1]].Cost
		want, largest := -1, 0.0
		for i, plan := range result.Plans {
			// Twice the area of the triangle with the two ends, which is positive below their line.
			if area := (plan.Cost.Latency-a.Latency)*(b.Work-a.Work) - (b.Latency-a.Latency)*(plan.Cost.Work-a.Work); area > largest+1e-15 {
				want, largest = i, area
			}
		}
		if got := Knee(result); got != want {
			t.Fatalf("the knee of %v is %d, want %d", Costs(result.Plans), got, want)
		}
		if want >= 0 {
			bent++
		}
	}
	if bent < 100 || bent > 900 {
		t.Errorf("%d of the fronts have a knee, so one kind is hardly tested", bent)
	}
}

func TestLeavingTheKneeLosesMoreThanItGains(t *testing.T) {
	random, objectives := rand.New(rand.NewPCG(7, 8)), []api.Objective{api.Latency, api.Work, api.Network}
	for range 500 {
		result := randomFront(random, objectives)
		costs := Costs(result.Plans)
		want := slices.IndexFunc(costs, func(from api.Cost) bool {
			return len(costs) > 1 && !slices.ContainsFunc(costs, func(to api.Cost) bool {
				gain, isEnd := 0.0, false
				for _, o := range objectives {
					values := valuesOf(costs, o)
					gain += (from.Of(o) - to.Of(o)) / (slices.Max(values) - slices.Min(values))
					isEnd = isEnd || from.Of(o) == slices.Max(values)
				}
				return isEnd || gain > 0
			})
		})
		if got := Knee(result); got != want {
			t.Fatalf("the knee of %v is %d, want %d", costs, got, want)
		}
	}
}

func TestFlatFrontsHaveNoKnee(t *testing.T) {
	for name, costs := range map[string][]api.Cost{
		"empty":    nil,
		"level":    {{Latency: 1, Work: 1}, {Latency: 1, Work: 1 + 1e-14}, {Latency: 1 + 1e-14, Work: 1}},
		"straight": {{Latency: 0.1, Work: 0.7}, {Latency: 0.3, Work: 0.5}, {Latency: 0.7, Work: 0.1}},
	} {
		result := &api.Result{Objectives: []api.Objective{api.Latency, api.Work}}
		for _, cost := range costs {
			result.Plans = append(result.Plans, api.Plan{Cost: cost})
		}
		if knee := Knee(result); knee != -1 {
			t.Errorf("the %s front has its knee at %d", name, knee)
		}
	}
}
