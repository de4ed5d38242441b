package httpserver

import (
	"context"
	"slices"
	"time"
)

// exemptUpload is the one upload that may pass Limits.BodyBytes. Without it, uploads
// that are all half done could wait for each other for ever.
type exemptUpload struct {
	*client
	// due is when, at exemptBytesPerSecond, its next byte should come.
	due time.Time
}

// exemptBytesPerSecond is the rate that the exempt upload must keep while others wait.
const exemptBytesPerSecond = 256 << 10

func counted(bytes int) int { return max(0, bytes-smallBytes) }

// hold records what a client has in memory.
func (r *registry) hold(c *client, body, answer int) {
	if !r.clients[c] {
		return
	}
	r.bodies += counted(body) - counted(c.body)
	r.answers += counted(answer) - counted(c.answer)
	if r.exempt.client == c {
		r.exempt.due = r.exempt.due.Add(time.Duration(body-c.body) * time.Second / exemptBytesPerSecond)
		if body == 0 {
			r.exempt = exemptUpload{}
		}
	}
	c.body, c.answer = body, answer
}

// holdAnswer makes room at once, because an answer that waited would take its memory all the same.
// The client itself is not awaited yet, and so stays.
func (r *registry) holdAnswer(c *client, bytes int) {
	r.hold(c, 0, bytes)
	for counted(bytes) > 0 && r.answers > r.AnswerBytes {
		slowest := r.slowest(func(other *client) int { return counted(other.answer) })
		if slowest == nil {
			return
		}
		slowest.drop()
	}
}

// awaitRoom returns once a client may send more of its body, or has left.
func (r *registry) awaitRoom(ctx context.Context, c *client) error {
	if r.hasRoom(c) {
		return nil
	}
	r.paused = append(r.paused, c)
	defer func() { r.paused = slices.DeleteFunc(r.paused, func(other *client) bool { return other == c }) }()
	for !r.hasRoom(c) && ctx.Err() == nil {
		// The newest acts, so that no number of uploads that came before can delay it.
		if c != r.paused[len(r.paused)-1] || !r.makeRoom(c) {
			r.pause()
		}
	}
	return ctx.Err()
}

// hasRoom is also true of a client that was dropped, whose next read fails.
func (r *registry) hasRoom(c *client) bool {
	return c.body < smallBytes || r.bodies < r.BodyBytes || r.exempt.client == c || !r.clients[c]
}

// makeRoom acts for a paused upload, and reports whether there was anything to do.
func (r *registry) makeRoom(c *client) bool {
	silent := r.slowest(func(other *client) int { return min(counted(other.body), 1) })
	switch {
	case silent != nil && silent.silence() >= r.Grace:
		silent.drop()
	case r.exempt.client == nil:
		r.exempt = exemptUpload{c, time.Now()}
	case r.exempt.uploading && r.exempt.awaited() && time.Since(r.exempt.due) > 2*r.Grace:
		r.exempt.due = time.Now()
		r.largestUpload().drop()
	default:
		return false
	}
	return true
}

func (r *registry) largestUpload() *client {
	largest := r.exempt.client
	for c := range r.clients {
		if c.uploading && c.body > largest.body {
			largest = c
		}
	}
	return largest
}
