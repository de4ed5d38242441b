package minheap

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOrderMatchesAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	// The ties order the tens, and Before the values within one.
	h := Heap[int]{Before: cmp.Less[int]}
	var keys []float64
	var want []int
	for i := range 500 {
		keys, want = append(keys, float64(random.IntN(40))), append(want, i)
		h.Push(keys[i], i/10, i)
	}
	slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	for _, i := range want {
		if key, value := h.Pop(); key != keys[i] || value != i {
			t.Fatalf("popped %d at %v, want %d at %v", value, key, i, keys[i])
		}
	}
	if h.Len() != 0 {
		t.Errorf("%d values are left", h.Len())
	}
}
