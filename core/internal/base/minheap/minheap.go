// Package minheap is a priority queue for the inner loops of routing, simulation
// and skylines, where container/heap takes twice as long and allocates for every entry.
package minheap

// Heap yields values by rising key, and those of equal key by rising tie. The zero value is empty.
type Heap[T any] struct {
	// Before, if set, orders the values whose keys and ties are both equal.
	Before  func(a, b T) bool
	entries []entry[T]
}

type entry[T any] struct {
	key   float64
	tie   int
	value T
}

// winsTie orders entries of equal key. Its callers compare the keys, as a call for that would not be inlined.
func (h *Heap[T]) winsTie(a, b *entry[T]) bool {
	return a.tie < b.tie || a.tie == b.tie && h.Before != nil && h.Before(a.value, b.value)
}

// Len counts the values.
func (h *Heap[T]) Len() int { return len(h.entries) }

// Push adds a value.
func (h *Heap[T]) Push(key float64, tie int, value T) {
	h.entries = append(h.entries, entry[T]{})
	h.siftUp(len(h.entries)-1, entry[T]{key, tie, value})
}

// Pop removes the first value. The heap must not be empty.
func (h *Heap[T]) Pop() (key float64, value T) {
	entries, size := h.entries, len(h.entries)-1
	first, gap := entries[0], 0
	// The last entry belongs near the leaves, so sinking the gap there first halves the comparisons.
	for child := 1; child < size; child = 2*gap + 1 {
		if left, right := &entries[child], &entries[child+1]; child+1 < size && (right.key < left.key || right.key == left.key && h.winsTie(right, left)) {
			child++
		}
		entries[gap], gap = entries[child], child
	}
	h.siftUp(gap, entries[size])
	h.entries = entries[:size]
	return first.key, first.value
}

// siftUp puts an entry into a gap, or as far above it as it belongs.
func (h *Heap[T]) siftUp(gap int, e entry[T]) {
	entries := h.entries
	for ; gap > 0; gap = (gap - 1) / 2 {
		parent := &entries[(gap-1)/2]
		if e.key > parent.key || e.key == parent.key && !h.winsTie(&e, parent) {
			break
		}
		entries[gap] = *parent
	}
	entries[gap] = e
}
