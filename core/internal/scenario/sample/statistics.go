package sample

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/internal/catalog"
)

// PostgreSQL's ANALYZE keeps as many common values and buckets by default.
const mostCommon, mostBuckets = 100, 100

// commonFactor is how much more frequent than the average value a common one is.
const commonFactor = 1.25

// tally is a value and the number of cells that hold it.
type tally struct {
	value  string
	number float64
	count  int
	common bool
}

// summarize describes a sample of sampleRows rows, whose values other than NULL are given.
func summarize(values []string, numeric bool, sampleRows, tableRows float64) catalog.Statistics {
	present := float64(len(values))
	statistics := catalog.Statistics{NullFraction: new(1 - present/sampleRows)}
	if len(values) == 0 {
		return statistics
	}
	tallies := count(values, numeric)
	statistics.Min, statistics.Max = new(tallies[0].value), new(tallies[len(tallies)-1].value)
	statistics.Distinct = distinct(tallies, present, tableRows*present/sampleRows)
	for _, t := range markCommon(tallies, present, statistics.Distinct) {
		statistics.Common = append(statistics.Common, catalog.CommonValue{Value: t.value, Fraction: float64(t.count) / sampleRows})
	}
	statistics.Histogram = histogram(slices.DeleteFunc(tallies, func(t *tally) bool { return t.common }))
	return statistics
}

// count returns the different values in rising order.
func count(values []string, numeric bool) []*tally {
	var tallies []*tally
	byValue := map[string]*tally{}
	for _, value := range values {
		t := byValue[value]
		if t == nil {
			t = &tally{value: value}
			if numeric {
				t.number, _ = strconv.ParseFloat(value, 64) // too large a number sorts as infinity
			}
			tallies, byValue[value] = append(tallies, t), t
		}
		t.count++
	}
	slices.SortFunc(tallies, func(a, b *tally) int { return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.value, b.value)) })
	return tallies
}

// distinct scales the count from n sampled values to all of total, by Haas and
// Stokes's estimator: the more values were seen only once, the more went unseen.
func distinct(tallies []*tally, n, total float64) float64 {
	seen, once := float64(len(tallies)), 0.0
	if total <= n {
		return min(seen, math.Ceil(total))
	}
	for _, t := range tallies {
		if t.count == 1 {
			once++
		}
	}
	return math.Round(min(total, n*seen/(n-once+once*n/total)))
}

// markCommon marks and returns the most frequent values. If the column has few
// and the sample holds them all, that is all of them.
func markCommon(tallies []*tally, n, distinct float64) []*tally {
	common := slices.Clone(tallies)
	if len(tallies) > mostCommon || distinct > float64(len(tallies)) {
		least := max(2, commonFactor*n/float64(len(tallies)))
		common = slices.DeleteFunc(common, func(t *tally) bool { return float64(t.count) < least })
	}
	slices.SortStableFunc(common, func(a, b *tally) int { return b.count - a.count })
	common = common[:min(len(common), mostCommon)]
	for _, t := range common {
		t.common = true
	}
	return common
}

// histogram returns the bounds of equally full buckets.
func histogram(tallies []*tally) []string {
	buckets := min(len(tallies)-1, mostBuckets)
	if buckets < 1 {
		return nil
	}
	total := 0
	for _, t := range tallies {
		total += t.count
	}
	var bounds []string
	passed := 0
	for _, t := range tallies {
		passed += t.count
		for len(bounds) <= buckets && len(bounds)*(total-1)/buckets < passed {
			bounds = append(bounds, t.value)
		}
	}
	return bounds
}
