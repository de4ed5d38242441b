package httpserver

import "time"

// progressBytes is the least that counts as progress when clients are compared, so that a trickle does not.
const progressBytes = 1 << 10

// pace measures how long a client has kept the server waiting since it last made progress.
type pace struct {
	// since is when the present wait began, or zero while it is the server's turn.
	since  time.Time
	waited time.Duration
	bytes  int
}

func (p *pace) awaited() bool { return !p.since.IsZero() }

func (p *pace) silence() time.Duration {
	if !p.awaited() {
		return p.waited
	}
	return p.waited + time.Since(p.since)
}

func (p *pace) beginWait() { p.since = time.Now() }

func (p *pace) endWait() { p.waited, p.since = p.silence(), time.Time{} }

func (p *pace) advance(bytes int) {
	p.bytes += bytes
	if p.bytes < progressBytes {
		return
	}
	p.bytes, p.waited = 0, 0
	if p.awaited() {
		p.beginWait()
	}
}
