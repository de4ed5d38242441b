package main

import (
	"math"
	"slices"
)

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}

// quantile interpolates between neighbours, so that a half gives the median.
func quantile(values []float64, share float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(values))
	whole, part := math.Modf(share * float64(len(sorted)-1))
	below, above := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return below + part*(above-below)
}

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
