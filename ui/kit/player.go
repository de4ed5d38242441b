package kit

import "time"

// Player steps through an animation. The zero value is paused.
type Player struct {
	playing bool
	// turn counts the starts, so that the timer of an earlier one stays idle.
	turn int
}

// Playing reports whether a step is to come.
func (p *Player) Playing() bool { return p.playing }

// Pause drops the steps that are to come.
func (p *Player) Pause() { p.playing = false }

// Label names what the player's button would do.
func (p *Player) Label() string {
	if p.playing {
		return "Pause"
	}
	return "Play"
}

// Play takes a step after each pause, until one says that it was the last. after is a Host's After.
func (p *Player) Play(after func(time.Duration, func()), pause time.Duration, step func() (more bool)) {
	p.playing, p.turn = true, p.turn+1
	turn := p.turn
	var next func()
	next = func() {
		if !p.playing || p.turn != turn {
			return
		}
		p.playing = step()
		if p.playing {
			after(pause, next)
		}
	}
	after(pause, next)
}
