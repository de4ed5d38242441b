package httpserver

import (
	"net"
	"sync"
	"time"
)

// registry is all clients of a server. It decides who has to go when room is short.
type registry struct {
	Limits
	mu      sync.Mutex
	clients map[*client]bool
	// bodies and answers are the sums of what counts against Limits.
	bodies, answers int
	// paused are the uploads that wait for memory, the newest last.
	paused []*client
	exempt exemptUpload
}

func (r *registry) locked(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

// admit waits for a free place. It takes a silent client's, or after Limits.Grace that of the slowest.
// Only clients who all wait for the server keep it waiting longer.
func (r *registry) admit(socket *net.TCPConn) *client {
	r.mu.Lock()
	defer r.mu.Unlock()
	for arrival := time.Now(); len(r.clients) >= r.Connections; {
		if slowest := r.slowest(anyone); slowest != nil && max(slowest.silence(), time.Since(arrival)) >= r.Grace {
			slowest.drop()
		} else {
			r.pause()
		}
	}
	c := &client{Conn: socket, socket: socket, registry: r}
	c.beginWait()
	r.clients[c] = true
	return c
}

// pause lets go of the lock for a moment.
func (r *registry) pause() {
	r.mu.Unlock()
	defer r.mu.Lock()
	time.Sleep(pollInterval)
}

func (r *registry) dropSilent() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for c := range r.clients {
		if c.awaited() && c.silence() >= r.Grace {
			c.drop()
		}
	}
}

func anyone(*client) int { return 1 }

// slowest returns the client whose silence, times its weight, is longest. It
// is nil if none with any weight keeps the server waiting.
func (r *registry) slowest(weight func(*client) int) (slowest *client) {
	longest := -1.0
	for c := range r.clients {
		if !c.awaited() || weight(c) == 0 {
			continue
		}
		if weighed := c.silence().Seconds() * float64(weight(c)); weighed > longest {
			slowest, longest = c, weighed
		}
	}
	return slowest
}

func (r *registry) forget(c *client) {
	r.hold(c, 0, 0)
	delete(r.clients, c)
}
