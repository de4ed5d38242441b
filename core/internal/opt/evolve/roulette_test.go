package evolve

import (
	"math/rand/v2"
	"testing"
)

func TestRouletteKeepsTheBestAndFindsTheLeast(t *testing.T) {
	options := []int{5, 1, 9, 4, 7, 2, 6, 8}
	// The only genome that costs nothing has each gene's last option.
	cost := func(genome []int) (total float64, _ error) {
		for i, gene := range genome {
			if gene < 0 || gene >= options[i] {
				t.Fatalf("gene %d is %d", i, gene)
			}
			total += float64(options[i] - 1 - gene)
		}
		return total, nil
	}
	var leasts []float64
	best, generations, err := Roulette(
		Choices{Options: options, Cost: cost, Observe: func(_ int, least, _ float64) { leasts = append(leasts, least) }},
		Settings{Population: 30, Generations: 80, Crossover: 0.9})
	if least, _ := cost(best); least != 0 || leasts[0] == 0 || generations != 80 || err != nil {
		t.Errorf("from %g to %g in %d generations: %v", leasts[0], least, generations, err)
	}
	for i := range leasts[1:] {
		if leasts[i+1] > leasts[i] {
			t.Errorf("generation %d loses the best genome", i+1)
		}
	}
}

func TestTheWheelFavoursCheapGenomes(t *testing.T) {
	w, random := newWheel([][]int{{0}, {1}, {2}}, []float64{20, 10, 50}), rand.New(rand.NewPCG(1, 1))
	var drawn [3]int
	for range 3000 {
		drawn[w.spin(random)[0]]++
	}
	if w.best != 1 || drawn[1] <= drawn[0] || drawn[0] <= drawn[2] || drawn[2] == 0 {
		t.Errorf("drawn %v times", drawn)
	}
}
