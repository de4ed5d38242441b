package dqpg

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/planfront/planfront/core/internal/opt/pareto"
)

func TestShortlistRanksAsIfItKeptEverything(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 200 {
		list := shortlist{top: 1 + random.IntN(30)}
		var left []pareto.Vector
		for range 150 {
			cost := pareto.Vector{float64(random.IntN(25)), float64(random.IntN(25)) * 1.001}
			if list.offer(plan{Cost: cost}); !slices.Contains(left, cost) {
				left = append(left, cost)
			}
		}
		var want []plan
		for number := 0; len(left) > 0; number++ {
			var front, beaten []pareto.Vector
			for _, c := range left {
				if slices.ContainsFunc(left, func(d pareto.Vector) bool { return d != c && d[TCC] <= c[TCC] && d[TPC] <= c[TPC] }) {
					beaten = append(beaten, c)
				} else {
					front = append(front, c)
				}
			}
			slices.SortFunc(front, func(a, b pareto.Vector) int { return compare(a[TCC]+a[TPC], b[TCC]+b[TPC]) })
			for _, c := range front {
				want = append(want, plan{Cost: c, Front: number})
			}
			left = beaten
		}
		if got := list.ranked(); !slices.EqualFunc(got, want[:list.top], func(a, b plan) bool { return a.Cost == b.Cost && a.Front == b.Front }) {
			t.Fatalf("trial %d:\n got %v\nwant %v", trial, got, want[:list.top])
		}
	}
}
