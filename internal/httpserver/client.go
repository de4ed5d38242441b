package httpserver

import (
	"errors"
	"net"
	"os"
	"time"
)

// client is a connection, with what it holds and how it keeps up. The registry's lock guards its state.
type client struct {
	// Conn hides the socket's ReadFrom and WriteTo, which would go unobserved.
	net.Conn
	socket   *net.TCPConn
	registry *registry

	pace
	// body and answer are the bytes that it holds in memory.
	body, answer int
	// uploading lasts from the first byte of a body to its end.
	uploading bool
}

func (c *client) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.registry.locked(func() { c.advance(n) })
	return n, err
}

// Write gives up on a client that takes nothing for Limits.StallTimeout. It tries
// often, because the system wakes a writer only once megabytes have drained.
func (c *client) Write(p []byte) (written int, err error) {
	for moved := time.Now(); ; {
		_ = c.SetWriteDeadline(time.Now().Add(c.registry.Grace / 4)) // On a closed socket the write fails too.
		n, err := c.Conn.Write(p[written:])
		if n > 0 {
			written, moved = written+n, time.Now()
			c.registry.locked(func() { c.advance(n) })
		}
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return written, err
		}
		if time.Since(moved) > c.registry.StallTimeout {
			c.registry.locked(c.drop)
			return written, err
		}
	}
}

// CloseWrite lets net/http deliver a refusal before it closes on an unread body.
func (c *client) CloseWrite() error { return c.socket.CloseWrite() }

func (c *client) Close() error {
	c.registry.locked(func() { c.registry.forget(c) })
	return c.Conn.Close()
}

// drop resets the connection, which also frees what the system has buffered for it.
func (c *client) drop() {
	c.registry.forget(c)
	// Both fail only if it is closed already.
	_ = c.socket.SetLinger(0)
	_ = c.socket.Close()
}
