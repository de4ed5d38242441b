package main

import (
	"bytes"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// link is the quality of the network between sites.
type link struct {
	roundTrip time.Duration
	mbps      float64
}

// proxy stands for the network in front of one site. It forwards a loopback
// port to the server's socket, with the link's delay, and counts the bytes.
type proxy struct {
	link
	listener net.Listener
	socket   string
	// inbound and outbound are shared by all the site's connections.
	inbound, outbound wire
	bytes             atomic.Int64
}

// wire carries one direction, one chunk after another.
type wire struct {
	sync.Mutex
	free time.Time
}

func startProxy(socket string, l link) (*proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	r := &proxy{link: l, listener: listener, socket: socket}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go r.serve(client)
		}
	}()
	return r, nil
}

func (r *proxy) port() int { return r.listener.Addr().(*net.TCPAddr).Port }

func (r *proxy) stop() { _ = r.listener.Close() }

func (r *proxy) serve(client net.Conn) {
	// TCP's handshake takes a round trip.
	time.Sleep(r.roundTrip)
	server, err := net.Dial("unix", r.socket)
	if err != nil {
		_ = client.Close()
		return
	}
	go r.forward(client, server, &r.inbound)
	r.forward(server, client, &r.outbound)
}

func (r *proxy) forward(from, to net.Conn, w *wire) {
	type chunk struct {
		data    []byte
		arrival time.Time
	}
	// What is under way is limited, as by TCP's window, but covers a round trip of a fast link.
	const chunkBytes, window = 32 << 10, 512
	underWay := make(chan chunk, window)
	go func() {
		defer close(underWay)
		buffer := make([]byte, chunkBytes)
		for n, err := from.Read(buffer); err == nil; n, err = from.Read(buffer) {
			r.bytes.Add(int64(n))
			underWay <- chunk{bytes.Clone(buffer[:n]), w.send(n, r.mbps).Add(r.roundTrip / 2)}
		}
	}()
	for c := range underWay {
		time.Sleep(time.Until(c.arrival))
		if _, err := to.Write(c.data); err != nil {
			_ = from.Close()
		}
	}
	_ = to.Close()
}

// send returns when the last of n more bytes has left.
func (w *wire) send(n int, mbps float64) time.Time {
	w.Lock()
	defer w.Unlock()
	if now := time.Now(); w.free.Before(now) {
		w.free = now
	}
	w.free = w.free.Add(time.Duration(float64(8*n) / mbps * float64(time.Microsecond)))
	return w.free
}
