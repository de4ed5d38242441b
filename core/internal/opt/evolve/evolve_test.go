package evolve

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

// zdt returns one of the problems of Zitzler, Deb and Thiele: thirty numbers from
// 0 to 1, whose front is where all but the first are zero. The second cost is
// raised by one, since costs cannot be negative.
func zdt(shape func(f1, g float64) float64) Problem[float64] {
	const genes = 30
	return Problem[float64]{
		Genes: genes, Objectives: []int{0, 1},
		Draw: func(random *rand.Rand, _ int) float64 { return random.Float64() },
		Mutate: func(random *rand.Rand, _ int, x float64) float64 {
			return min(1, max(0, x+0.2*random.NormFloat64()))
		},
		Evaluate: func(x []float64) (Fitness, error) {
			g := 1.0
			for _, value := range x[1:] {
				g += 9 * value / (genes - 1)
			}
			return Fitness{Cost: pareto.Vector{x[0], 1 + g*shape(x[0], g)}}, nil
		},
	}
}

func zdt1(f1, g float64) float64 { return 1 - math.Sqrt(f1/g) }
func zdt2(f1, g float64) float64 { return 1 - (f1/g)*(f1/g) }
func zdt3(f1, g float64) float64 { return zdt1(f1, g) - f1/g*math.Sin(10*math.Pi*f1) }

func history[Gene any](t *testing.T, method func(Problem[Gene], Settings) (int, error), p Problem[Gene], search api.Search) []Generation {
	t.Helper()
	var generations []Generation
	p.Observe = func(g Generation) { generations = append(generations, g) }
	if done, err := method(p, SettingsOf(search)); err != nil || done != len(generations)-1 {
		t.Fatalf("%d generations done and %d seen: %v", done, len(generations), err)
	}
	return generations
}

// meanGap is the mean distance from a point of one set to the nearest of another.
func meanGap(from, to []pareto.Vector) float64 {
	total := 0.0
	for _, a := range from {
		nearest := math.Inf(1)
		for _, b := range to {
			nearest = min(nearest, math.Hypot(a[0]-b[0], a[1]-b[1]))
		}
		total += nearest
	}
	return total / float64(len(from))
}

func TestNSGA2ConvergesOnZDT(t *testing.T) {
	for name, shape := range map[string]func(f1, g float64) float64{"ZDT1": zdt1, "ZDT2": zdt2, "ZDT3": zdt3} {
		var front []pareto.Vector
		for i := range 2001 {
			f1 := float64(i) / 2000
			if f2 := 1 + shape(f1, 1); i == 0 || f2 < front[len(front)-1][1] {
				front = append(front, pareto.Vector{f1, f2})
			}
		}
		for seed := range int64(3) {
			run := history(t, NSGA2, zdt(shape), api.Search{Generations: 250, Seed: seed})
			last := run[len(run)-1].Costs
			if distance, holes := meanGap(last, front), meanGap(front, last); distance > 0.002 || holes > 0.01 {
				t.Errorf("%s, seed %d: the population is %.4f from the front, and the front %.4f from the population", name, seed, distance, holes)
			}
			rising := slices.IsSortedFunc(run, func(a, b Generation) int { return cmp.Compare(a.Hypervolume, b.Hypervolume) })
			if first, final := run[0].Hypervolume, run[len(run)-1].Hypervolume; !rising || first <= 0 || final <= first || final > 1 {
				t.Errorf("%s, seed %d: the hypervolume goes from %g to %g, always rising: %t", name, seed, first, final, rising)
			}
		}
	}
}

// On ZDT1's front the sum is 2 + x - sqrt(x), which is least at a quarter.
func TestGAFindsTheLeastSum(t *testing.T) {
	run := history(t, GA, zdt(zdt1), api.Search{Generations: 150})
	if best := run[len(run)-1].Costs[0]; best[0]+best[1] > 1.751 || math.Abs(best[0]-0.25) > 0.02 {
		t.Errorf("the best costs %v", best)
	}
}

func TestConstraintsComeBeforeCosts(t *testing.T) {
	p := zdt(zdt1)
	unconstrained := p.Evaluate
	p.Evaluate = func(x []float64) (Fitness, error) {
		fitness, err := unconstrained(x)
		fitness.Violation = max(0, 4.9-(x[1]+x[2]+x[3]+x[4]+x[5]))
		return fitness, err
	}
	run := history(t, NSGA2, p, api.Search{})
	if first, last := run[0].Costs, run[len(run)-1].Costs; len(first) != 0 || len(last) != api.DefaultPopulation {
		t.Errorf("%d feasible at first and %d at last", len(first), len(last))
	}
}

// The test also runs as WebAssembly, where the last bits of a cost may differ.
func TestRunsRepeatDespiteRounding(t *testing.T) {
	final := func(seed int64, noise float64) pareto.Vector {
		p, calls := zdt(zdt2), 0
		exact := p.Evaluate
		p.Evaluate = func(x []float64) (Fitness, error) {
			fitness, err := exact(x)
			calls++
			fitness.Cost[1] *= 1 + noise*float64(calls%3-1)
			return fitness, err
		}
		return history(t, NSGA2, p, api.Search{Population: 21, Generations: 40, Seed: seed})[40].Costs[10]
	}
	const recorded = 0.007394900967259144
	if plain, noisy, other := final(1, 0), final(1, 1e-15), final(2, 0); math.Abs(plain[0]-recorded) > 1e-12 || plain[0] != noisy[0] || plain == other {
		t.Errorf("seed 1 gives %v, with noise %v, and seed 2 gives %v", plain, noisy, other)
	}
}

func TestWithoutCrossoverOrMutationNothingNewAppears(t *testing.T) {
	run := history(t, NSGA2, zdt(zdt1), api.Search{Generations: 5, Crossover: new(0.0), Mutation: new(0.0)})
	if len(run[5].Costs) != len(run[0].Costs) || meanGap(run[5].Costs, run[0].Costs) != 0 {
		t.Error("the population has changed")
	}
}

func TestAnErrorEndsTheRun(t *testing.T) {
	p, left, spent := zdt(zdt1), 35, errors.New("spent")
	p.Evaluate = func([]float64) (Fitness, error) {
		left--
		if left < 0 {
			return Fitness{}, spent
		}
		return Fitness{}, nil
	}
	if done, err := NSGA2(p, SettingsOf(api.Search{Population: 10})); done != 2 || !errors.Is(err, spent) {
		t.Errorf("%d generations, %v", done, err)
	}
}

func TestFrontsMatchPeeling(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 100 {
		points := make([]pareto.Vector, 60)
		left := make([]int, len(points))
		for i := range points {
			for objective := range 1 + trial%pareto.Dimensions {
				points[i][objective], left[i] = float64(random.IntN(6)), i
			}
		}
		for number, front := range fronts(points) {
			want := slices.DeleteFunc(slices.Clone(left), func(i int) bool {
				return slices.ContainsFunc(left, func(j int) bool { return dominates(&points[j], &points[i]) })
			})
			slices.Sort(front)
			if !slices.Equal(front, want) {
				t.Fatalf("trial %d: front %d is %v, want %v", trial, number, front, want)
			}
			left = slices.DeleteFunc(left, func(i int) bool { return slices.Contains(want, i) })
		}
		if len(left) > 0 {
			t.Fatalf("trial %d: %v are in no front", trial, left)
		}
	}
}

func TestCrowding(t *testing.T) {
	members := []*ranking{{key: pareto.Vector{0, 8, 5}}, {key: pareto.Vector{1, 4, 5}}, {key: pareto.Vector{3, 2, 5}}, {key: pareto.Vector{4, 0, 5}}}
	crowd(slices.Clone(members))
	for i, want := range []float64{math.Inf(1), 3.0/4 + 6.0/8, 3.0/4 + 4.0/8, math.Inf(1)} {
		if members[i].crowding != want {
			t.Errorf("member %d has %g, want %g", i, members[i].crowding, want)
		}
	}
}
