package pgimport

import (
	"cmp"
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
	if len(spread) == 0 {
		return nil
	}
	buckets := min(mostValues, int(math.Round(spread.total()*rows))/crowd)
	if buckets == 0 {
		return nil
	}
	exact := spread.quantiles(buckets)
	steps := slices.Compact(slices.Clone(exact))
	last := len(steps) - 1
	if last == 0 || math.IsInf(steps[last]-steps[0], 0) {
		return nil
	}
	round := make([]api.Value, len(exact))
	for i, x := range exact {
		// Equal bounds are a frequent value, which the buckets around them blur.
		switch at, _ := slices.BinarySearch(steps, x); at {
		case 0:
			round[i] = scale.roundest(x, x-outerSlack*(steps[1]-x), x)
		case last:
			round[i] = scale.roundest(x, x, x+outerSlack*(x-steps[last-1]))
		default:
			round[i] = scale.roundest(x, x-innerSlack*(x-steps[at-1]), x+innerSlack*(steps[at+1]-x))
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
	var spikes []point
	for _, bound := range bounds {
		if x, finite := scale.position(bound); finite {
			edges = append(edges, x)
		}
	}
	if !slices.IsSorted(edges) {
		return nil
	}
	for _, x := range edges {
		spikes = append(spikes, point{value: x})
	}
	for _, v := range common {
		if x, finite := scale.position(v.Value); finite {
			spikes = append(spikes, point{x, v.Fraction})
		}
	}
	slices.SortStableFunc(spikes, func(a, b point) int { return cmp.Compare(a.value, b.value) })
	var line distribution
	passed := 0.0
	for _, spike := range spikes {
		below := passed + share*shareBelow(edges, spike.value)
		line, passed = append(line, point{spike.value, below}, point{spike.value, below + spike.share}), passed+spike.share
	}
	return line
}

// shareBelow returns the share of a histogram's rows that are at most x.
func shareBelow(edges []float64, x float64) float64 {
	switch next := slices.IndexFunc(edges, func(edge float64) bool { return edge > x }); {
	case next == 0 || len(edges) < 2:
		return 0
	case next < 0:
		return 1
	default:
		return (float64(next-1) + (x-edges[next-1])/(edges[next]-edges[next-1])) / float64(len(edges)-1)
	}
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
		bounds = append(bounds, min(to.value, from.value+(to.value-from.value)*max(0, share-from.share)/(to.share-from.share)))
	}
	return append(bounds, d[len(d)-1].value)
}
