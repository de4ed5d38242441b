package joins

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/planfront/planfront/core/internal/base/bitset"
)

// acyclic returns a tree of equalities, in which parent picks the earlier table that each one joins, and its sizes.
func acyclic(random *rand.Rand, tables int, parent func(table int) int) (*Graph, func(Set) Size) {
	// The tables are numbered at random, so that no order follows from their numbers.
	names, tree := random.Perm(tables), (*Tree)(nil)
	rows, parents, divisors := make([]float64, tables), make([]int, tables), make([]float64, tables)
	for i, table := range names {
		rows[table] = math.Pow(10, 9+3*random.Float64())
		if i == 0 {
			tree, parents[table], divisors[table] = &Tree{Table: table}, table, 1
			continue
		}
		parents[table], divisors[table] = names[parent(i)], rows[table]*math.Pow(10, random.Float64()-0.5)
		a, b := bitset.Of(parents[table]), bitset.Of(table)
		tree = &Tree{Left: tree, Right: &Tree{Table: table}, Conditions: []*Condition{{ID: i - 1, Tables: a.Union(b), Equates: [2]Set{a, b}}}}
	}
	return New(tree, tables, tables-1), func(set Set) Size {
		size := Size{Rows: 1, Width: 1}
		for table := range set.All() {
			size.Rows *= rows[table]
			if set.Has(parents[table]) {
				size.Rows /= divisors[table]
			}
		}
		return size
	}
}

// fewestRows tries every way down from a set.
func fewestRows(o *Orders, size func(Set) Size) float64 {
	known := map[int32]float64{}
	var fewest func(set int32) float64
	fewest = func(set int32) float64 {
		if _, ok := known[set]; !ok && o.Sets[set].Len() > 1 {
			least := math.Inf(1)
			for _, s := range o.Splits {
				if s.Set == set {
					least = min(least, fewest(s.Left)+fewest(s.Right))
				}
			}
			known[set] = least + size(o.Sets[set]).Rows
		}
		return known[set]
	}
	return fewest(o.Root)
}

func checkSameRows(t *testing.T, seed uint64, got, want *Orders, size func(Set) Size) {
	t.Helper()
	if got, want := fewestRows(got, size), fewestRows(want, size); math.Abs(got-want) > 1e-6*want {
		t.Fatalf("seed %d: %g rows, and the fewest are %g", seed, got, want)
	}
}

func mustAll(t *testing.T, g *Graph) *Orders {
	t.Helper()
	all, err := g.All(unmetered)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestIKKBZFindsTheBestLeftDeepOrder(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		g, size := acyclic(random, 2+random.IntN(9), random.IntN)
		pool := g.NewPool(size, false)
		pool.Add(pool.IKKBZ(1)...)
		checkSameRows(t, seed, pool.Take(), mustAll(t, g).LeftDeep(), size)
	}
}

func TestIntervalsHoldTheBestOrderOfAChain(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		g, size := acyclic(random, 4+random.IntN(12), func(table int) int { return table - 1 })
		pool := g.NewPool(size, false)
		pool.AddIntervals(pool.Oriented(Order{g.fallback}), anyNumber)
		pool.Add(pool.Take().Cheapest(func(size Size) float64 { return size.Rows }))
		checkSameRows(t, seed, pool.Take(), mustAll(t, g), size)
	}
}

func TestAWindowOverAllTablesHoldsEveryOrder(t *testing.T) {
	for seed := range uint64(1000) {
		q := randomQuery(seed, 2+int(seed%(mostTables-1)), seed%5 == 0)
		g := New(q.tree, q.tables, len(q.conditions))
		pool := g.NewPool(func(Set) Size { return Size{} }, false)
		pool.AddWindows(Order{g.fallback}, q.tables, anyNumber)
		all := mustAll(t, g)
		useful, _ := trim(all.Splits, q.tables, len(all.Sets), all.Root, false)
		if got := pool.Take(); len(got.Splits) != len(useful.Splits) || len(got.Sets) != len(useful.Sets) {
			t.Fatalf("seed %d: %d splits of %d in %v", seed, len(got.Splits), len(useful.Splits), q.tree)
		}
	}
}
