package stats

import (
	"math"
	"testing"
)

func TestStatistics(t *testing.T) {
	for name, pair := range map[string][2]float64{
		"geometric mean": {GeometricMean([]float64{2, 8}), 4},
		"mean":           {Mean([]float64{1, 2, 9}), 4},
		"median":         {Median([]float64{9, 1, 4, 2}), 3},
		"largest":        {Quantile([]float64{9, 1}, 1), 9},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-12 {
			t.Errorf("%s: got %g, want %g", name, pair[0], pair[1])
		}
	}
}
