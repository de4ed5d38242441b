package ui

// memo keeps a value between redraws, for as long as what it was made from stays the same.
type memo[K comparable, V any] struct {
	key   K
	value V
	made  bool
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	if !m.made || key != m.key {
		m.key, m.value, m.made = key, compute(), true
	}
	return m.value
}
