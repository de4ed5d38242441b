package httpserver

import (
	"context"
	"io"
	"net/http"
	"time"
)

// exchange runs the handler on a request. The client is awaited only while the handler reads or writes.
func (c *client) exchange(handler http.Handler, w http.ResponseWriter, r *http.Request) {
	c.registry.locked(func() { c.pace = pace{} })
	defer c.registry.locked(func() {
		c.registry.hold(c, 0, 0)
		c.beginWait()
	})
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	go c.watch(ctx, cancel)
	r = r.WithContext(ctx)
	if r.Body != http.NoBody {
		r.Body = &upload{ReadCloser: r.Body, ctx: ctx, client: c}
	}
	handler.ServeHTTP(download{w, c}, r)
}

// watch cancels a request whose client has left. net/http notices that only
// after the whole body was read, and only if no further byte has arrived.
func (c *client) watch(ctx context.Context, cancel func()) {
	ticker := time.NewTicker(4 * pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if hasHungUp(c.socket) {
				cancel()
			}
		}
	}
}

// upload is a request's body, which counts as held until the answer begins.
type upload struct {
	io.ReadCloser
	ctx    context.Context
	client *client
	// err ends the reading. A deadline that was set after that would cancel the request.
	err error
}

func (u *upload) Read(p []byte) (n int, _ error) {
	c := u.client
	if u.err == nil {
		c.registry.locked(func() {
			u.err = c.registry.awaitRoom(u.ctx, c)
			if u.err == nil {
				c.beginWait()
			}
		})
	}
	if u.err != nil {
		return 0, u.err
	}
	_ = c.SetReadDeadline(time.Now().Add(c.registry.StallTimeout)) // On a closed socket the read fails too.
	n, u.err = u.ReadCloser.Read(p[:min(len(p), smallBytes)])
	c.registry.locked(func() {
		c.endWait()
		c.uploading = u.err == nil
		c.registry.hold(c, c.body+n, 0)
	})
	return n, u.err
}

// download is an answer, of which what one Write is given counts as held until it returns.
type download struct {
	http.ResponseWriter
	client *client
}

func (d download) Write(p []byte) (int, error) {
	c := d.client
	c.registry.locked(func() {
		c.registry.holdAnswer(c, len(p))
		c.beginWait()
	})
	defer c.registry.locked(func() {
		c.endWait()
		c.registry.hold(c, 0, 0)
	})
	return d.ResponseWriter.Write(p)
}
