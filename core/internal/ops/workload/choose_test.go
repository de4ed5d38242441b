package workload

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/evolve"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

func unlimited(t *testing.T) *meter {
	return &meter{ctx: t.Context(), budget: math.MaxInt64, limit: math.MaxInt64}
}

// bruteForce costs every pick, by the definition: the union of its plans' tasks.
func bruteForce(c *choice) float64 {
	var visit func(q int, plans float64, tasks []int) float64
	visit = func(q int, plans float64, tasks []int) float64 {
		if q == len(c.options) {
			for _, task := range slices.Compact(slices.Sorted(slices.Values(tasks))) {
				plans += c.tasks[task]
			}
			return plans
		}
		least := math.Inf(1)
		for _, o := range c.options[q] {
			least = min(least, visit(q+1, plans+o.cost, append(tasks, o.tasks...)))
		}
		return least
	}
	return visit(0, 0, nil)
}

// Q1 is {a=10} or {s=12, b=1}, and Q2 is {c=10} or {s, d=1}.
func TestWorkedExample(t *testing.T) {
	c := &choice{tasks: []float64{12}, options: [][]option{{{cost: 10}, {1, []int{0}}}, {{cost: 10}, {1, []int{0}}}}}
	if apart, alone := c.cost([]int{0, 0}), c.cost([]int{1, 0}); apart != 20 || alone != 23 {
		t.Errorf("apart costs %g, and one reader %g", apart, alone)
	}
	exact, _ := c.exhaust(unlimited(t))
	papers, _ := c.evolve(evolve.Settings{Population: 20, Generations: 20, Crossover: 0.06, Mutation: new(0.001)}, unlimited(t))
	if c.cost(exact) != 14 || c.cost(papers) != 14 {
		t.Errorf("together costs %g, and %g by the GA", c.cost(exact), c.cost(papers))
	}
}

// randomChoice has tasks that pay only for several readers, and plans that need two.
func randomChoice(random *rand.Rand, queries, tasks, plans int) *choice {
	c := &choice{}
	for range tasks {
		c.tasks = append(c.tasks, 30+100*random.Float64())
	}
	for range queries {
		own := 50 + 50*random.Float64()
		options := []option{{cost: own}}
		for range plans {
			options = append(options, option{own * random.Float64() / 2, random.Perm(tasks)[:1+random.IntN(4)/3]})
		}
		c.options = append(c.options, options)
	}
	return c
}

// randomWorkload has a few reports on parts of one star.
func randomWorkload(random *rand.Rand) api.WorkloadRequest {
	joins := []string{"join customer c on c.id = o.customer_id", "join product p on p.id = o.product_id", "join store s on s.id = o.store_id"}
	columns := []string{"c.country", "p.category", "s.region"}
	request := shop()
	for range 4 + random.IntN(3) {
		from, read := []string{"orders o"}, []string{"o.status"}
		for _, i := range random.Perm(len(joins))[:1+random.IntN(2)] {
			from, read = append(from, joins[i]), append(read, columns[i])
		}
		one := func() string { return read[random.IntN(len(read))] }
		rest := fmt.Sprintf("from %s where %s = '%d'", strings.Join(from, " "), one(), random.IntN(2))
		if random.IntN(3) == 0 {
			request.Queries = append(request.Queries, fmt.Sprintf("select o.id, %s %s", one(), rest))
		} else {
			request.Queries = append(request.Queries, fmt.Sprintf("select %s, sum(o.amount) %s group by 1", one(), rest))
		}
		request.Frequencies = append(request.Frequencies, float64(1+random.IntN(2)))
	}
	return request
}

func TestGAFindsTheOptimum(t *testing.T) {
	seeds := 100
	if testing.Short() {
		seeds = 20
	}
	for name, draw := range map[string]func(*rand.Rand) *choice{
		"tasks": func(random *rand.Rand) *choice { return randomChoice(random, 7, 8, 3) },
		"SQL": func(random *rand.Rand) *choice {
			w, err := prepare(t.Context(), new(randomWorkload(random)), api.DefaultLimits(), nil)
			if err != nil || w.findPlans() != nil {
				t.Fatal(err)
			}
			return w.choice()
		},
	} {
		found, unaided, gaining, combinations := 0, 0, 0, []float64(nil)
		for seed := range seeds {
			c := draw(rand.New(rand.NewPCG(uint64(seed), 1)))
			exact, _ := c.exhaust(unlimited(t))
			optimum, settings := c.cost(exact), evolve.SettingsOf(api.Search{Seed: int64(seed)})
			const affordable = 20_000
			if combinations = append(combinations, c.combinations()); c.combinations() <= affordable && pareto.Less(bruteForce(c), optimum) {
				t.Errorf("%s, seed %d: exhaustive search misses the optimum", name, seed)
			}
			if pareto.Less(optimum, c.cost(make([]int, len(exact)))) {
				gaining++
			}
			if len(c.tasks) == 0 {
				continue
			}
			best, history := c.evolve(settings, unlimited(t))
			if len(history) != settings.Generations+1 || history[settings.Generations].Best != c.cost(best) {
				t.Fatalf("%s, seed %d: the GA ran %d generations", name, seed, len(history))
			}
			if !pareto.Less(optimum, c.cost(best)) {
				found++
			}
			plain := c.genes(unlimited(t))
			plain.Improve = nil
			if best, _, _ := evolve.Roulette(plain, settings); !pareto.Less(optimum, c.cost(best)) {
				unaided++
			}
		}
		slices.Sort(combinations)
		t.Logf("%s: optimum in %d of %d, and in %d without improving; sharing gains in %d; median of %g combinations",
			name, found, seeds, unaided, gaining, combinations[seeds/2])
		if 100*found < 95*seeds || 100*gaining < 90*seeds {
			t.Errorf("%s: the GA finds the optimum in %d of %d, and sharing gains in %d", name, found, seeds, gaining)
		}
	}
}

func TestSearchesKeepToTheBudget(t *testing.T) {
	c := randomChoice(rand.New(rand.NewPCG(1, 1)), 60, 40, 8)
	const budget = 200_000
	if _, err := c.exhaust(&meter{ctx: t.Context(), limit: budget}); !errors.Is(err, errExhausted) {
		t.Errorf("exhaustive search ends with %v", err)
	}
	m := &meter{ctx: t.Context(), limit: budget}
	best, history := c.evolve(evolve.Settings{Population: 100, Generations: 100_000, Crossover: 0.9}, m)
	if apart := c.cost(make([]int, len(best))); m.steps > budget*1.05 || len(history) == 0 || c.cost(best) >= apart {
		t.Errorf("the GA took %d steps to get from %g to %g", m.steps, apart, c.cost(best))
	}
}

func TestLongHistoriesAreThinned(t *testing.T) {
	c := randomChoice(rand.New(rand.NewPCG(1, 1)), 3, 3, 2)
	_, history := c.evolve(evolve.Settings{Population: 2, Generations: 1001}, unlimited(t))
	if last := history[len(history)-1]; len(history) > longestHistory+1 || history[0].Generation != 0 || last.Generation != 1001 {
		t.Errorf("%d generations, up to %d", len(history), last.Generation)
	}
}
