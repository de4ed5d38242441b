package results

import (
	"time"

	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/kit"
)

// Pictures of up to so many nodes or plans are made at once.
const fewNodes, fewPlans = 24, 40

// lazy is a memo for a picture that may take long to make. It then keeps
// showing the last one, and makes the next in a task of its own.
type lazy[K comparable] struct {
	kit.Memo[K, draw.Picture]
	wanted K
}

// picture leaves the work to the painter if slow is set.
func (l *lazy[K]) picture(p *painter, slow bool, key K, compute func() draw.Picture) draw.Picture {
	l.wanted = key
	if !slow || l.current() {
		return l.Get(key, compute)
	}
	p.schedule(func() {
		if l.wanted == key {
			l.Get(key, compute)
		}
	})
	return l.Value
}

// current reports whether the picture is that of the latest key.
func (l *lazy[K]) current() bool { return l.Holds(l.wanted) }

// painter makes one slow picture at a time. The redraw after it lets the next one ask again.
type painter struct {
	host kit.Host
	busy bool
}

func (p *painter) schedule(paint func()) {
	const pause = 40 * time.Millisecond
	if p.busy {
		return
	}
	p.busy = true
	// Counted from before the redraw, the pause would leave no time for a key in between.
	p.host.Later(func() {
		p.host.After(pause, func() {
			p.busy = false
			paint()
		})
	})
}
