package main

import (
	"math"
)

// rankCorrelation is Spearman's. It is NaN when all of either list tie.
func rankCorrelation(xs, ys []float64) float64 {
	var xy, xx, yy float64
	for i := range xs {
		x, y := centredRank(xs, xs[i]), centredRank(ys, ys[i])
		xy, xx, yy = xy+x*y, xx+x*x, yy+y*y
	}
	return xy / math.Sqrt(xx*yy)
}

// centredRank gives tied values the mean of their ranks.
func centredRank(values []float64, v float64) (rank float64) {
	for _, other := range values {
		if other < v {
			rank += 0.5
		} else if other > v {
			rank -= 0.5
		}
	}
	return rank
}

// qError is the factor by which an estimate is off.
func qError(estimate, actual float64) float64 {
	ratio := max(1, estimate) / max(1, actual)
	return max(ratio, 1/ratio)
}
