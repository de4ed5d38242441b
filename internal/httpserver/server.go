// Package httpserver runs a handler so that slow and silent clients can neither
// keep others waiting nor take memory without bound.
//
// A client may be as slow as it likes while it makes progress and there is room.
// When connections or memory run short, the slowest clients are dropped.
package httpserver

import (
	"context"
	"errors"
	"net"
	"net/http"
	"syscall"
	"time"
)

// Limits bound what all clients together may hold.
type Limits struct {
	// Connections caps the open connections.
	Connections int
	// BodyBytes caps the bodies of requests, and AnswerBytes the answers on their way.
	// One body or answer may pass its cap, and the first smallBytes of each do not count.
	BodyBytes, AnswerBytes int
	// StallTimeout is how long a body or an answer may stand still.
	StallTimeout time.Duration
	// Grace takes its place when others need the room.
	Grace time.Duration
}

const (
	// smallBytes lets ordinary requests pass whatever large ones hold. Limits.Connections bounds their sum.
	smallBytes    = 64 << 10
	headerBytes   = 32 << 10
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	// pollInterval is how often a wait looks again at what no event announces.
	pollInterval = 25 * time.Millisecond
)

// Server is an http.Server whose Serve keeps to Limits.
type Server struct {
	*http.Server
	registry *registry
}

type clientKey struct{}

// New returns a server for a handler that reads its request's body before it answers.
func New(handler http.Handler, limits Limits) *Server {
	return &Server{registry: &registry{Limits: limits, clients: map[*client]bool{}}, Server: &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.Context().Value(clientKey{}).(*client).exchange(handler, w, r)
		}),
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, clientKey{}, conn)
		},
		MaxHeaderBytes:    headerBytes,
		ReadHeaderTimeout: headerTimeout,
		// Each read of the handler's extends this. It remains for a body that the handler leaves unread.
		ReadTimeout: limits.StallTimeout,
		IdleTimeout: idleTimeout,
	}}
}

// Serve accepts connections until the server is shut down.
func (s *Server) Serve(tcp *net.TCPListener) error { return s.Server.Serve(listener{tcp, s.registry}) }

type listener struct {
	*net.TCPListener
	registry *registry
}

func (l listener) Accept() (net.Conn, error) {
	socket, err := l.AcceptTCP()
	if errors.Is(err, syscall.EMFILE) {
		// The process may open fewer files than Limits.Connections. The server will try again.
		l.registry.dropSilent()
	}
	if err != nil {
		return nil, err
	}
	return l.registry.admit(socket), nil
}
