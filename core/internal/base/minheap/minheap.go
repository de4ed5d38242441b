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

func (e *entry[T]) before(other *entry[T], byValue func(a, b T) bool) bool {
	if e.key != other.key {
		return e.key < other.key
	}
	return e.tie < other.tie || e.tie == other.tie && byValue != nil && byValue(e.value, other.value)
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
		if child+1 < size && entries[child+1].before(&entries[child], h.Before) {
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
	for ; gap > 0 && e.before(&entries[(gap-1)/2], h.Before); gap = (gap - 1) / 2 {
		entries[gap] = entries[(gap-1)/2]
	}
	entries[gap] = e
}
