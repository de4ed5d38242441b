package pgimport

import (
	"maps"
	"math"
	"slices"

	"github.com/planfront/planfront/core/api"
)

// A bound may move by these shares of the buckets beside it, to reach a round value. The outermost move only outwards.
const innerSlack, outerSlack = 0.1, 0.25

// roundHistogram returns round bounds for a share of the rows that has a histogram, together with some
// common values. It returns nil if they are too few, or not all numbers or all dates.
func roundHistogram(bounds []api.Value, share float64, common []api.CommonValue, rows float64) []api.Value {
	values := slices.Clone(bounds)
	for _, v := range common {
		values = append(values, v.Value)
	}
	scale := scaleOf(values)
	if scale == nil {
		return nil
	}
	spread := newDistribution(scale, bounds, share, common)
	if len(spread) == 0 || math.IsInf(spread[len(spread)-1].value-spread[0].value, 0) {
		return nil
	}
	buckets := int(min(mostValues, math.Round(spread.total()*rows)/leastGroup))
	if buckets < 1 {
		return nil
	}
	exact := spread.quantiles(buckets)
	distinct := slices.Compact(slices.Clone(exact))
	last := len(distinct) - 1
	if last == 0 {
		return nil
	}
	round := make([]api.Value, len(exact))
	for i, x := range exact {
		// Equal bounds are a frequent value, which the buckets around them blur.
		switch at, _ := slices.BinarySearch(distinct, x); at {
		case 0:
			round[i] = scale.roundest(x, x-outerSlack*(distinct[1]-x), x)
		case last:
			round[i] = scale.roundest(x, x, x+outerSlack*(x-distinct[last-1]))
		default:
			round[i] = scale.roundest(x, x-innerSlack*(x-distinct[at-1]), x+innerSlack*(distinct[at+1]-x))
		}
	}
	return round
}

// distribution is a rising line through points that each have a value and the share of rows up to it.
type distribution []point

type point struct{ value, share float64 }

// newDistribution leaves out infinities and NaN. It returns nil if the bounds do not rise.
func newDistribution(scale scale, bounds []api.Value, share float64, common []api.CommonValue) distribution {
	var edges []float64
	spikes := map[float64]float64{}
	for _, bound := range bounds {
		if x, finite := scale.position(bound); finite {
			edges, spikes[x] = append(edges, x), 0
		}
	}
	if !slices.IsSorted(edges) {
		return nil
	}
	for _, v := range common {
		if x, finite := scale.position(v.Value); finite {
			spikes[x] += v.Fraction
		}
	}
	var line distribution
	passed := 0.0
	for _, x := range slices.Sorted(maps.Keys(spikes)) {
		below, upTo := sharesAround(edges, x)
		line = append(line, point{x, passed + share*below}, point{x, passed + spikes[x] + share*upTo})
		passed += spikes[x]
	}
	return line
}

// sharesAround returns the shares of a histogram's rows that are less than x, and at most x.
func sharesAround(edges []float64, x float64) (below, upTo float64) {
	buckets := float64(len(edges) - 1)
	first, isEdge := slices.BinarySearch(edges, x)
	switch {
	case buckets < 1 || first == 0 && !isEdge:
		return 0, 0
	case first == len(edges):
		return 1, 1
	case isEdge:
		equal := len(keep(edges, func(edge float64) bool { return edge == x }))
		return float64(first) / buckets, float64(first+equal-1) / buckets
	}
	below = (float64(first-1) + (x-edges[first-1])/(edges[first]-edges[first-1])) / buckets
	return below, below
}

func (d distribution) total() float64 { return d[len(d)-1].share }

// quantiles returns the bounds of equally full buckets.
func (d distribution) quantiles(buckets int) []float64 {
	bounds, at := []float64{d[0].value}, 1
	for i := 1; i < buckets; i++ {
		share := d.total() * float64(i) / float64(buckets)
		for d[at].share < share {
			at++
		}
		from, to := d[at-1], d[at]
		bounds = append(bounds, min(to.value, from.value+(to.value-from.value)*(share-from.share)/(to.share-from.share)))
	}
	return append(bounds, d[len(d)-1].value)
}
