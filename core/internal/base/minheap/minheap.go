// Package minheap is a priority queue. Unlike container/heap it boxes nothing,
// which matters in the loops of routing and simulation.
package minheap

// Heap yields values by rising key, and those of equal key by rising tie. The zero value is empty.
type Heap[T any] struct{ entries []entry[T] }

type entry[T any] struct {
	key   float64
	tie   int
	value T
}

func (e *entry[T]) before(other *entry[T]) bool {
	return e.key < other.key || e.key == other.key && e.tie < other.tie
}

// Len counts the values.
func (h *Heap[T]) Len() int { return len(h.entries) }

// Push adds a value.
func (h *Heap[T]) Push(key float64, tie int, value T) {
	added, at := entry[T]{key, tie, value}, len(h.entries)
	h.entries = append(h.entries, added)
	for ; at > 0 && added.before(&h.entries[(at-1)/2]); at = (at - 1) / 2 {
		h.entries[at] = h.entries[(at-1)/2]
	}
	h.entries[at] = added
}

// Pop removes the first value. The heap must not be empty.
func (h *Heap[T]) Pop() (key float64, value T) {
	size := len(h.entries) - 1
	first, last, at := h.entries[0], h.entries[size], 0
	for child := 1; child < size; child = 2*at + 1 {
		if child+1 < size && h.entries[child+1].before(&h.entries[child]) {
			child++
		}
		if !h.entries[child].before(&last) {
			break
		}
		h.entries[at], at = h.entries[child], child
	}
	h.entries[at] = last
	h.entries = h.entries[:size]
	return first.key, first.value
}
