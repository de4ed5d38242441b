package evolve

import (
	"math/rand/v2"
	"slices"
	"sort"
)

// Choices is a problem in which each gene picks one of a few options, and a genome has one cost.
type Choices struct {
	// Options counts each gene's options, at least 1.
	Options []int
	// Cost must not change the genome. An error from it ends the run.
	Cost func(genome []int) (float64, error)
	// Start, if set, is one genome of the first generation. The others are random.
	Start []int
	// Improve, if set, changes a genome for the better. It is tried on one child in ten.
	Improve func(random *rand.Rand, genome []int)
	// Observe, if set, sees the least and the mean cost of the start and of every generation after it.
	Observe func(generation int, least, mean float64)
}

const (
	// improvedEvery keeps most children as they were bred, so that the population stays varied.
	improvedEvery = 10
	// mostCuts is the most points at which two genomes cross over.
	mostCuts = 3
	// worstShare is the worst genome's part of the wheel, beside the best one's.
	worstShare = 0.01
)

// Roulette evolves genomes toward the least cost. Parents are drawn by a roulette wheel and cross over at
// one or several points, and the best genome always survives. It returns that genome, the number of
// generations that it completed, and the error that stopped it early.
func Roulette(c Choices, s Settings) (best []int, generations int, err error) {
	b := newBreeder(Problem[int]{
		Genes: len(c.Options),
		Draw:  func(random *rand.Rand, position int) int { return random.IntN(c.Options[position]) },
		Mutate: func(random *rand.Rand, position, gene int) int {
			return (gene + 1 + random.IntN(max(1, c.Options[position]-1))) % c.Options[position]
		},
	}, s)
	best = c.Start
	var parent func() []int
	for number := 0; number <= s.Generations; number++ {
		var elite [][]int
		if best != nil {
			elite = [][]int{best}
		}
		genomes := b.offspring(elite, parent, func() int { return 1 + b.random.IntN(mostCuts) })
		costs, sum := make([]float64, len(genomes)), 0.0
		for i, genome := range genomes {
			if c.Improve != nil && number > 0 && i%improvedEvery == 1 {
				c.Improve(b.random, genome)
			}
			if costs[i], err = c.Cost(genome); err != nil {
				return best, max(0, number-1), err
			}
			sum += costs[i]
		}
		parents := newWheel(genomes, costs)
		best, parent = genomes[parents.best], func() []int { return parents.spin(b.random) }
		if c.Observe != nil {
			c.Observe(number, costs[parents.best], sum/float64(len(costs)))
		}
	}
	return best, s.Generations, nil
}

// wheel gives each genome a sector that grows with what it saves against the worst one.
type wheel struct {
	genomes [][]int
	// ends holds where each genome's sector ends.
	ends []float64
	// best is the first genome of the least cost.
	best int
}

func newWheel(genomes [][]int, costs []float64) wheel {
	rounded := make([]float64, len(costs))
	for i, cost := range costs {
		rounded[i] = coarse(cost)
	}
	least, most := slices.Min(rounded), slices.Max(rounded)
	w, end := wheel{genomes: genomes, best: slices.Index(rounded, least)}, 0.0
	for _, cost := range rounded {
		end += worstShare
		if cost < most {
			// Squared twice, as one dreadful genome would make all the others look alike.
			saved := (most - cost) / (most - least)
			end += float64(saved * saved * saved * saved)
		}
		w.ends = append(w.ends, end)
	}
	return w
}

func (w *wheel) spin(random *rand.Rand) []int {
	return w.genomes[sort.SearchFloat64s(w.ends, random.Float64()*w.ends[len(w.ends)-1])]
}
