package joinindex

import (
	"math"
	"math/rand/v2"
	"testing"
)

// plan is one way to run a query: with some indexes, for a saving.
type plan struct {
	needs  set
	saving float64
}

// randomChoice has indexes that overlap, as a query takes just its best plan, and some that pay only together.
func randomChoice(random *rand.Rand, indexes int) *choice {
	c := &choice{storage: random.Float64() * float64(indexes) / 2, open: only(indexes) - 1}
	for range indexes {
		c.bytes, c.upkeep = append(c.bytes, random.Float64()), append(c.upkeep, float64(random.IntN(2))*random.Float64())
	}
	queries := make([][]plan, 1+random.IntN(8))
	for i := range queries {
		for range 1 + random.IntN(4) {
			needs := only(random.IntN(indexes)) | set(random.IntN(2))*only(random.IntN(indexes))
			queries[i] = append(queries[i], plan{needs, random.Float64()})
		}
	}
	c.saving = func(allowed set) (total float64, used set, _ error) {
		for _, plans := range queries {
			var best plan
			for _, p := range plans {
				if p.needs&^allowed == 0 && p.saving > best.saving {
					best = p
				}
			}
			total, used = total+best.saving, used|best.needs
		}
		return total, used, nil
	}
	return c
}

func TestChoiceMatchesExhaustiveSearch(t *testing.T) {
	for seed := range uint64(1000) {
		indexes := 1 + int(seed%10)
		c := randomChoice(rand.New(rand.NewPCG(seed, 0)), indexes)
		gain := func(s set) float64 {
			if s.sum(c.bytes) > c.storage {
				return math.Inf(-1)
			}
			saving, _, _ := c.saving(s)
			return saving - s.sum(c.upkeep)
		}
		want := 0.0
		for s := range only(indexes) {
			want = max(want, gain(s))
		}
		if err := c.run(); err != nil || math.Abs(gain(c.best)-want) > 1e-9 {
			t.Fatalf("seed %d: the set %b gains %g, but the best gains %g (%v)", seed, c.best, gain(c.best), want, err)
		}
	}
}
