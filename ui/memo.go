package ui

import "time"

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

// lazy is a memo for a value that takes long to make. It keeps showing the last
// one, and makes the next in a task of its own once the key has rested.
type lazy[K comparable, V any] struct {
	memo[K, V]
	wanted K
}

// The pauses differ so that two pictures are not made in one task.
const (
	treePause  = 30 * time.Millisecond
	belowPause = 150 * time.Millisecond
)

// Pictures of up to so many nodes or plans are made at once.
const fewNodes, fewPlans = 24, 40

func pauseFor(count, few int, pause time.Duration) time.Duration {
	if count <= few {
		return 0
	}
	return pause
}

// after is get with a pause, unless that is zero.
func (l *lazy[K, V]) after(host Host, pause time.Duration, key K, compute func() V) V {
	asked := key == l.wanted
	if l.wanted = key; pause == 0 {
		return l.get(key, compute)
	}
	if !asked {
		// Counted from before the redraw, the pause could be over within the same task.
		host.Later(func() {
			host.After(pause, func() {
				if l.wanted == key {
					l.get(key, compute)
				}
			})
		})
	}
	return l.value
}

// current reports whether the value is that of the latest key.
func (l *lazy[K, V]) current() bool { return l.made && l.key == l.wanted }
