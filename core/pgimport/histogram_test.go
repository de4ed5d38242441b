package pgimport

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/planfront/planfront/core/api"
)

// However the values repeat and whatever their size, the round bounds rise and take them all in.
func TestRoundHistogram(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	moment := func(layout string, from time.Time, span float64) func(float64) string {
		return func(x float64) string { return time.Unix(from.Unix()+int64(x*span), 0).UTC().Format(layout) }
	}
	const allYears = 9998.99 * 365.2425 * 86400
	forms := []func(float64) string{
		func(x float64) string { return strconv.Itoa(int(x*7) - 3) },
		func(x float64) string { return strconv.FormatInt(int64(x*math.MaxInt64*0.999), 10) },
		func(x float64) string { return strconv.FormatFloat((x-0.5)*1e-200, 'g', -1, 64) },
		func(x float64) string { return strconv.FormatFloat(math.Exp(600*x), 'g', -1, 64) },
		moment(time.DateOnly, time.Time{}, allYears), moment(time.DateOnly, time.Unix(1e9, 0), 9*86400),
		moment(time.DateTime+"-07", time.Unix(1e9, 0), 50), moment(time.TimeOnly, time.Time{}, 86399),
	}
	for round := range 800 {
		form, levels := forms[round%len(forms)], float64(2+random.IntN(200))
		draw := func() float64 { return math.Round(random.Float64()*levels) / levels }
		xs := []float64{0, 1}
		for range random.IntN(100) {
			xs = append(xs, draw())
		}
		slices.Sort(xs)
		var bounds []api.Value
		for _, x := range xs {
			bounds = append(bounds, api.Value(form(x)))
		}
		common := []api.CommonValue{{Value: api.Value(form(draw())), Fraction: 0.3}, {Value: api.Value(form(draw())), Fraction: 0.1}}
		got, scale := roundHistogram(bounds, 0.6, common, float64(20+random.IntN(3000))), scaleOf(bounds)
		var line []float64
		for _, v := range slices.Concat(got[:1], bounds[:1], got[1:len(got)-1], bounds[len(bounds)-1:], got[len(got)-1:]) {
			x, finite := scale.position(v)
			if !finite {
				t.Fatalf("%v gives the bound %s", bounds, v)
			}
			line = append(line, x)
		}
		inner := line[2 : len(line)-2]
		if line[0] > line[1] || line[len(line)-2] > line[len(line)-1] || !slices.IsSorted(slices.Concat(line[:1], inner, line[len(line)-1:])) {
			t.Fatalf("%v and %v give %v", bounds, common, got)
		}
	}
}
