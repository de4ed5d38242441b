package httpserver

import (
	"context"
	"slices"
	"time"
)

// lead is the one upload that may pass Limits.BodyBytes. Without it, uploads
// that are all half done could wait for each other for ever.
type lead struct {
	*client
	// due is when, at leadBytesPerSecond, its next byte should come.
	due time.Time
}

// leadBytesPerSecond is the pace that a lead must keep while others wait.
const leadBytesPerSecond = 256 << 10

func counted(bytes int) int { return max(0, bytes-smallBytes) }

// hold records what a client has in memory.
func (cr *crowd) hold(c *client, body, answer int) {
	if !cr.clients[c] {
		return
	}
	cr.bodies += counted(body) - counted(c.body)
	cr.answers += counted(answer) - counted(c.answer)
	if cr.lead.client == c {
		cr.lead.due = cr.lead.due.Add(time.Duration(body-c.body) * time.Second / leadBytesPerSecond)
		if body == 0 {
			cr.lead = lead{}
		}
	}
	c.body, c.answer = body, answer
}

// holdAnswer makes room at once, because an answer that waited would take its memory all the same.
// The client itself is not awaited yet, and so stays.
func (cr *crowd) holdAnswer(c *client, bytes int) {
	cr.hold(c, 0, bytes)
	for counted(bytes) > 0 && cr.answers > cr.AnswerBytes {
		slowest := cr.slowest(func(other *client) int { return counted(other.answer) })
		if slowest == nil {
			return
		}
		slowest.drop()
	}
}

// awaitRoom returns once a client may send more of its body, or has left.
func (cr *crowd) awaitRoom(ctx context.Context, c *client) error {
	if cr.hasRoom(c) {
		return nil
	}
	cr.paused = append(cr.paused, c)
	defer func() { cr.paused = slices.DeleteFunc(cr.paused, func(other *client) bool { return other == c }) }()
	for !cr.hasRoom(c) && ctx.Err() == nil {
		// The newest acts, so that no number of uploads that came before can delay it.
		if c != cr.paused[len(cr.paused)-1] || !cr.makeRoom(c) {
			cr.pause()
		}
	}
	return ctx.Err()
}

// hasRoom is also true of a client that was dropped, whose next read fails.
func (cr *crowd) hasRoom(c *client) bool {
	return c.body < smallBytes || cr.bodies < cr.BodyBytes || cr.lead.client == c || !cr.clients[c]
}

// makeRoom takes a step for a paused upload, and reports whether there was one to take.
func (cr *crowd) makeRoom(c *client) bool {
	silent := cr.slowest(func(other *client) int { return min(counted(other.body), 1) })
	switch {
	case silent != nil && silent.silence() >= cr.Grace:
		silent.drop()
	case cr.lead.client == nil:
		cr.lead = lead{c, time.Now()}
	case cr.lead.uploading && cr.lead.awaited() && time.Since(cr.lead.due) > 2*cr.Grace:
		cr.lead.due = time.Now()
		cr.largestUpload().drop()
	default:
		return false
	}
	return true
}

func (cr *crowd) largestUpload() *client {
	largest := cr.lead.client
	for c := range cr.clients {
		if c.uploading && c.body > largest.body {
			largest = c
		}
	}
	return largest
}
