package joins

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func decodeRandomly(t *testing.T, d *Decoder, random *rand.Rand) *Orders {
	t.Helper()
	ranks := random.Perm(d.Links())
	o, links, err := d.Decode(func(link int) uint32 { return uint32(ranks[link]) }, func(int64) error { return nil })
	if err != nil || len(links) != len(o.Splits) || slices.Max(links) >= d.Links() {
		t.Fatalf("%d splits from the links %v of %d: %v", len(o.Splits), links, d.Links(), err)
	}
	return o
}

func TestDecodedOrdersGiveTheWrittenRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for seed := range uint64(2000) {
		q := randomQuery(seed, 2+int(seed%(mostTables-1)), seed%5 == 0)
		g := New(q.tree, q.tables, len(q.conditions))
		d := g.NewDecoder(seed%2 == 0)
		for range 4 {
			if err := q.execute(g, decodeRandomly(t, d, random), q.data()); err != nil {
				t.Fatalf("seed %d, %v: %v", seed, q.tree, err)
			}
		}
	}
}

func TestDecodingReachesEverySplit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for seed := range uint64(100) {
		q := randomQuery(seed, 4, true)
		g := New(q.tree, q.tables, len(q.conditions))
		d, reached := g.NewDecoder(false), map[string]bool{}
		for range 100 {
			o := decodeRandomly(t, d, random)
			for _, s := range o.Splits {
				reached[pairOf(o.Sets[s.Left], o.Sets[s.Right])] = true
			}
		}
		all, err := g.All(unmetered)
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range all.Splits {
			if pair := pairOf(all.Sets[s.Left], all.Sets[s.Right]); s.Set == all.Root && !reached[pair] {
				t.Errorf("seed %d, %v: no ranking ends with the join of %s", seed, q.tree, pair)
			}
		}
	}
}

func TestDecodedOrdersAreLeftDeepWhereAnyIs(t *testing.T) {
	bushy := func(o *Orders) bool {
		return slices.ContainsFunc(o.Splits, func(s Split) bool { return o.Sets[s.Right].Len() > 1 })
	}
	random := rand.New(rand.NewPCG(1, 1))
	for seed := range uint64(1000) {
		q := randomQuery(seed, 3+int(seed%(mostTables-2)), seed%2 == 0)
		g := New(q.tree, q.tables, len(q.conditions))
		all, err := g.All(unmetered)
		if err != nil {
			t.Fatal(err)
		}
		d := g.NewDecoder(true)
		for range 5 {
			if bushy(decodeRandomly(t, d, random)) && !bushy(all.LeftDeep()) {
				t.Errorf("seed %d: %v has a left-deep order", seed, q.tree)
			}
		}
	}
}
