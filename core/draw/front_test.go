package draw

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/planfront/planfront/core/api"
)

func TestScalesKeepOrderAndLabelTicksApart(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		values := make([]float64, 1+random.IntN(5))
		base, decades := math.Pow(10, random.Float64()*40-8), math.Pow(10, random.Float64()*7-5)
		for i := range values {
			if random.IntN(5) > 0 {
				values[i] = base * math.Pow(10, random.Float64()*decades)
			}
		}
		slices.Sort(values)
		checkScale(t, slices.Compact(values), random.IntN(2) == 0)
	}
}

func checkScale(t *testing.T, values []float64, log bool) {
	t.Helper()
	s := newScale(values, log)
	for _, rising := range [][]float64{values, s.ticks} {
		last := -1e-9
		for _, v := range rising {
			if share := s.share(v); math.IsNaN(share) || share < last || share > 1+1e-9 || log && share == last {
				t.Fatalf("log %v of %v puts %g at %g", log, values, v, share)
			}
			last = s.share(v)
		}
	}
	var labels []string
	for _, tick := range s.ticks {
		labels = append(labels, Quantity(api.Latency, tick))
	}
	if count := len(labels); count > 7 || count < 2 && slices.Max(values) > 0 || len(slices.Compact(labels)) != count {
		t.Fatalf("log %v of %v has ticks %v", log, values, s.ticks)
	}
}

func TestFrontMarksPlansBaselinesAndZero(t *testing.T) {
	root := parseSVG(t, FrontSVG(sample(t), 2))
	dots := map[string]element{}
	for _, dot := range root.having("data-plan") {
		dots[dot.attr("data-plan")] = dot
	}
	if len(dots) != 4 || len(root.having("data-baseline")) != 2 || root.having("aria-current")[0].attr("data-plan") != "2" {
		t.Fatalf("%d plans and %d baselines", len(dots), len(root.having("data-baseline")))
	}
	if dots["1"].attr("fill") != paper().Hex || dots["0"].attr("fill") == paper().Hex {
		t.Error("only the plan that is beaten on both axes should be hollow")
	}
	if zero := attrNumber(t, dots["3"], "cy"); zero <= attrNumber(t, dots["2"], "cy") || zero > (frontHeight-plotFoot) || len(root.ofClass("break")) != 1 {
		t.Errorf("no traffic lies at %g, and should lie lowest, behind a break in the log axis", zero)
	}
}

func TestLargeFrontIsThinnedAroundTheSelection(t *testing.T) {
	result := &api.Result{Objectives: []api.Objective{api.Latency, api.Work}}
	for i := range 5000 {
		result.Plans = append(result.Plans, api.Plan{Cost: api.Cost{Latency: float64(i), Work: float64(5000 - i)}})
	}
	view := defaultView(result, 2501)
	view.Limit = 100
	root := parseSVG(t, SVG(Front(result, view)))
	if dots := len(root.having("data-plan")); dots > 100 || dots < 50 || root.having("aria-current")[0].attr("data-plan") != "2501" {
		t.Errorf("%d dots", dots)
	}
}

func TestLongTimesGetRoundTicks(t *testing.T) {
	s := Axis{Objective: api.Latency}.scale(Costs([]api.Plan{{Cost: api.Cost{Latency: 912}}, {Cost: api.Cost{Latency: 1650}}}))
	var labels []string
	for _, tick := range s.ticks {
		labels = append(labels, s.label(api.Latency, tick))
	}
	if want := []string{"15 min", "20 min", "25 min"}; !slices.Equal(labels, want) {
		t.Errorf("ticks %q, want %q", labels, want)
	}
}
