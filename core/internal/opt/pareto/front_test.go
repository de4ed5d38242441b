package pareto

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func twoDimensions() Order { return NewOrder([]int{0, 1}, Vector{2: 1}) }

func frontOf(o *Order, costs ...Vector) Front[int] {
	var f Front[int]
	for i, c := range costs {
		f.Add(o, &Point[int]{Cost: c, LowerBound: c, Value: i})
	}
	f.Sort(o)
	return f
}

func values(f Front[int]) (kept []int) {
	for _, p := range f {
		kept = append(kept, p.Value)
	}
	return kept
}

func TestFrontKeepsWhatNothingBeats(t *testing.T) {
	o := twoDimensions()
	for _, c := range []struct {
		name  string
		costs []Vector
		want  []int
	}{
		{"a trade-off", []Vector{{3, 1}, {1, 3}, {2, 2}}, []int{1, 2, 0}},
		{"beaten earlier and later", []Vector{{3, 3}, {2, 2}, {2, 3}}, []int{1}},
		{"rounding is no difference", []Vector{{1, 1}, {1 - 1e-12, 1 + 1e-12}}, []int{0}},
		{"a tie goes to the tie-break", []Vector{{1, 1, 5}, {1, 1, 4}, {1, 1, 6}}, []int{1}},
		{"zero", []Vector{{0, 2}, {0, 1}, {1e-300, 0}}, []int{1, 2}},
	} {
		if got := values(frontOf(&o, c.costs...)); !slices.Equal(got, c.want) {
			t.Errorf("%s: kept %v, want %v", c.name, got, c.want)
		}
	}
}

// curve returns points of which none beats another, in random order.
func curve(n int) []Vector {
	rng := rand.New(rand.NewPCG(1, 2))
	costs := make([]Vector, n)
	for i := range costs {
		x := 1 + 99*rng.Float64()
		costs[i] = Vector{x, 100 / x}
	}
	return costs
}

func TestReplacedStandInsDoNotCompound(t *testing.T) {
	o, costs := twoDimensions().Within(1.2), curve(2000)
	f := frontOf(&o, costs...)
	if len(f) > 60 {
		t.Errorf("%d points remain", len(f))
	}
	for _, c := range costs {
		if factor := f.Factor(&o, &c); Less(1.2, factor) {
			t.Fatalf("%v is covered only within %g", c, factor)
		}
	}
}

func TestThinningKeepsTheEndsAndStatesItsLoss(t *testing.T) {
	o := twoDimensions()
	whole := frontOf(&o, curve(300)...)
	thin, loss := whole.Thinned(&o, 10)
	thin.Sort(&o)
	if len(thin) != 10 || thin[0] != whole[0] || thin[9] != whole[299] {
		t.Errorf("kept %v", thin)
	}
	worst := 1.0
	for _, p := range whole {
		worst = max(worst, thin.Factor(&o, &p.Cost))
	}
	if worst != loss || loss > 1.5 {
		t.Errorf("the stated loss is %g, the true one %g", loss, worst)
	}
}
