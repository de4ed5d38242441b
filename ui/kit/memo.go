package kit

// Memo keeps a value between redraws, for as long as what it was made from stays the same.
type Memo[K comparable, V any] struct {
	// Value was made from Key, unless both are still zero.
	Key   K
	Value V
	made  bool
}

// Get returns the value for a key, and computes it unless the memo holds it.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	if !m.Holds(key) {
		m.Key, m.Value, m.made = key, compute(), true
	}
	return m.Value
}

// Holds reports whether the value is that of a key.
func (m *Memo[K, V]) Holds(key K) bool { return m.made && m.Key == key }
