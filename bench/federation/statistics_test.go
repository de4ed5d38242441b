package main

import (
	"math"
	"testing"
)

func TestStatistics(t *testing.T) {
	for name, pair := range map[string][2]float64{
		"reversed ranks":    {rankCorrelation([]float64{1, 2, 30}, []float64{9, 8, 0}), -1},
		"one swap in four":  {rankCorrelation([]float64{1, 2, 3, 4}, []float64{1, 3, 2, 4}), 1 - 6.0*2/(4*15)},
		"a tie":             {rankCorrelation([]float64{1, 1, 2}, []float64{1, 2, 3}), math.Sqrt(3) / 2},
		"q-error of no row": {qError(8, 0), 8},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-12 {
			t.Errorf("%s: got %g, want %g", name, pair[0], pair[1])
		}
	}
}
