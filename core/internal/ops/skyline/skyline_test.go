package skyline_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/skyline"
)

// row has a probability in tenths, so that the references can count in integers.
type row struct {
	site   int
	point  []int
	tenths int
}

type table struct {
	rows        []row
	sites, dims int
}

func dominatesRow(a, b row) bool {
	for i := range a.point {
		if a.point[i] > b.point[i] {
			return false
		}
	}
	return !slices.Equal(a.point, b.point)
}

// request writes the last column negated, and maximizes it.
func (tb table) request(threshold float64) api.SkylineRequest {
	names := []string{"a", "b", "c", "d", "e", "f", "g", "h"}[:tb.dims]
	files := make([]strings.Builder, tb.sites)
	for id, r := range tb.rows {
		fmt.Fprint(&files[r.site], id)
		for i, x := range r.point {
			if i == tb.dims-1 {
				x = -x
			}
			fmt.Fprintf(&files[r.site], ",%d", x)
		}
		fmt.Fprintf(&files[r.site], ",%g\n", float64(r.tenths)/10)
	}
	request := api.SkylineRequest{Probability: "p", Minimize: names[:tb.dims-1], Maximize: names[tb.dims-1:], Threshold: &threshold}
	for k := range files {
		request.Sites = append(request.Sites, api.SkylineSite{Name: strconv.Itoa(k), CSV: "id," + strings.Join(names, ",") + ",p\n" + files[k].String()})
	}
	return request
}

// worlds adds up, for each row, the weight of the possible worlds whose skyline holds it. All worlds weigh 10^rows.
func (tb table) worlds() []int64 {
	weights, beaten := make([]int64, len(tb.rows)), make([]int, len(tb.rows))
	for i, r := range tb.rows {
		for j, other := range tb.rows {
			if dominatesRow(other, r) {
				beaten[i] |= 1 << j
			}
		}
	}
	for world := range 1 << len(tb.rows) {
		weight := int64(1)
		for i, r := range tb.rows {
			weight *= int64([]int{10 - r.tenths, r.tenths}[world>>i&1])
		}
		for i := range tb.rows {
			if world>>i&1 == 1 && world&beaten[i] == 0 {
				weights[i] += weight
			}
		}
	}
	return weights
}

// definition applies the formula to each row. Products of tenths tie with a threshold or lie well away from it.
func (tb table) definition(threshold float64) map[string]float64 {
	want := map[string]float64{}
	for id, r := range tb.rows {
		chance := float64(r.tenths) / 10
		for i := 0; i < len(tb.rows) && chance > threshold/2; i++ {
			if dominatesRow(tb.rows[i], r) {
				chance *= float64(10-tb.rows[i].tenths) / 10
			}
		}
		if chance >= threshold*(1-1e-13) {
			want[strconv.Itoa(id)] = chance
		}
	}
	return want
}

func run(t *testing.T, request api.SkylineRequest) *api.SkylineResult {
	t.Helper()
	var streamed []api.SkylineAnswer
	result, err := skyline.Run(t.Context(), request, api.DefaultLimits(), func(p api.Progress) { streamed = append(streamed, p.Skyline.Answers...) })
	if err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(streamed, result.Answers, func(a, b api.SkylineAnswer) bool { return a.ID == b.ID && a.Probability == b.Probability }) {
		t.Fatalf("%s streamed %v, but returned %v", request.Method, streamed, result.Answers)
	}
	return result
}

func checkMethods(t *testing.T, request api.SkylineRequest, want map[string]float64) {
	t.Helper()
	for _, request.Method = range api.SkylineMethods() {
		answers, got := run(t, request).Answers, map[string]float64{}
		right := len(answers) == len(want)
		for _, answer := range answers {
			chance, ok := want[answer.ID]
			got[answer.ID], right = answer.Probability, right && ok && math.Abs(chance-answer.Probability) < 1e-12
		}
		if !right || len(got) != len(want) {
			t.Fatalf("%s at %v gives %d answers:\n%s\n%.2000v", request.Method, *request.Threshold, len(answers), cmp.Diff(want, got), request.Sites)
		}
	}
}

// generate crowds rows onto a grid, which gives ties and equal points.
func generate(random *rand.Rand, rows, sites, dims, grid int) table {
	tb := table{sites: sites, dims: dims}
	opposed, clustered := random.IntN(2) == 0, random.IntN(4) == 0
	tenths := [][2]int{{0, 10}, {1, 10}, {1, 3}, {0, 5}, {8, 10}}[random.IntN(5)]
	for range rows {
		r := row{site: random.IntN(sites), point: make([]int, dims), tenths: tenths[0] + random.IntN(tenths[1]-tenths[0]+1)}
		for i := range r.point {
			r.point[i] = random.IntN(grid)
		}
		if opposed {
			r.point[0] = random.IntN(2 + grid/5)
			for _, x := range r.point[1:] {
				r.point[0] -= x
			}
		}
		if clustered {
			r.site = r.point[1] * sites / grid
		}
		tb.rows = append(tb.rows, r)
	}
	return tb
}

func cases(full int) int {
	if testing.Short() {
		return full / 5
	}
	return full
}

func TestAgainstPossibleWorlds(t *testing.T) {
	random, ties := rand.New(rand.NewPCG(1, 8)), 0
	for range cases(2500) {
		tb := generate(random, 1+random.IntN(11), 1+random.IntN(5), 2+random.IntN(2), 2+random.IntN(4))
		weights, all := tb.worlds(), math.Pow10(len(tb.rows))
		// Mostly, the threshold is exactly some row's probability.
		least := weights[random.IntN(len(weights))]
		if float64(least)/all < 1e-4 {
			least = int64(1+random.IntN(10)) * int64(all) / 10
		}
		want := map[string]float64{}
		for id, weight := range weights {
			if weight >= least {
				want[strconv.Itoa(id)] = float64(weight) / all
			}
			if weight == least {
				ties++
			}
		}
		checkMethods(t, tb.request(float64(least)/all), want)
	}
	if ties < cases(1500) {
		t.Errorf("only %d rows were on the threshold", ties)
	}
}

// These tables are large enough for deep trees, many rounds, MPBRs and probing.
func TestAgainstTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 8))
	for range cases(150) {
		tb := generate(random, 50+random.IntN(900), 1+random.IntN(12), []int{2, 2, 3, 3, 4, 8}[random.IntN(6)], []int{3, 10, 40, 1000}[random.IntN(4)])
		threshold := []float64{0.01, 0.09, 0.1, 0.18, 0.27, 0.3, 0.5, 0.9, 1}[random.IntN(9)]
		checkMethods(t, tb.request(threshold), tb.definition(threshold))
	}
}
