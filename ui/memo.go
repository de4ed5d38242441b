package ui

import (
	"time"

	"github.com/planfront/planfront/core/draw"
)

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

// lazy is a memo for a picture that may take long to make. It then keeps
// showing the last one, and makes the next in a task of its own.
type lazy[K comparable] struct {
	memo[K, draw.Picture]
	wanted K
}

// Pictures of up to so many nodes or plans are made at once.
const fewNodes, fewPlans = 24, 40

// picture waits if slow is set. One picture waits at a time, and the redraw after it lets the next one ask again.
func (l *lazy[K]) picture(a *App, slow bool, key K, compute func() draw.Picture) draw.Picture {
	const pause = 40 * time.Millisecond
	if l.wanted = key; !slow {
		return l.get(key, compute)
	}
	if !l.current() && !a.view.drawing {
		a.view.drawing = true
		// Counted from before the redraw, the pause would leave no time for a key in between.
		a.host.Later(func() {
			a.host.After(pause, func() {
				if a.view.drawing = false; l.wanted == key {
					l.get(key, compute)
				}
			})
		})
	}
	return l.value
}

// current reports whether the picture is that of the latest key.
func (l *lazy[K]) current() bool { return l.made && l.key == l.wanted }
