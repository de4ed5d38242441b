package httpserver

import (
	"net"
	"sync"
	"time"
)

// crowd is all clients of a server. It decides who has to go when room is short.
type crowd struct {
	Limits
	mu      sync.Mutex
	clients map[*client]bool
	// bodies and answers are the sums of what counts against Limits.
	bodies, answers int
	// paused are the uploads that wait for memory, the newest last.
	paused []*client
	lead   lead
}

func (cr *crowd) locked(change func()) {
	cr.mu.Lock()
	defer cr.mu.Unlock()
	change()
}

// admit waits for a free place. It takes a silent client's, or after Limits.Grace that of the slowest.
// Only clients who all wait for the server keep it waiting longer.
func (cr *crowd) admit(socket *net.TCPConn) *client {
	cr.mu.Lock()
	defer cr.mu.Unlock()
	for arrival := time.Now(); len(cr.clients) >= cr.Connections; {
		if slowest := cr.slowest(anyone); slowest != nil && max(slowest.silence(), time.Since(arrival)) >= cr.Grace {
			slowest.drop()
		} else {
			cr.pause()
		}
	}
	c := &client{Conn: socket, socket: socket, crowd: cr}
	c.beginWait()
	cr.clients[c] = true
	return c
}

// pause lets go of the lock for a moment.
func (cr *crowd) pause() {
	cr.mu.Unlock()
	defer cr.mu.Lock()
	time.Sleep(pollInterval)
}

func (cr *crowd) dropSilent() {
	cr.mu.Lock()
	defer cr.mu.Unlock()
	for c := range cr.clients {
		if c.awaited() && c.silence() >= cr.Grace {
			c.drop()
		}
	}
}

func anyone(*client) int { return 1 }

// slowest returns the client whose silence, times its weight, is longest. It
// is nil if none with any weight keeps the server waiting.
func (cr *crowd) slowest(weight func(*client) int) (slowest *client) {
	longest := -1.0
	for c := range cr.clients {
		if !c.awaited() || weight(c) == 0 {
			continue
		}
		if weighed := c.silence().Seconds() * float64(weight(c)); weighed > longest {
			slowest, longest = c, weighed
		}
	}
	return slowest
}

func (cr *crowd) forget(c *client) {
	cr.hold(c, 0, 0)
	delete(cr.clients, c)
}
