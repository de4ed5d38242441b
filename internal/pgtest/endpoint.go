package pgtest

import (
	"net"
	"net/url"
	"strconv"
)

const loopback = "127.0.0.1"

// endpoint is a port of 127.0.0.1.
type endpoint struct{ port string }

// Addr returns the host and port on loopback. A Server listens there only with Options.Loopback.
func (e endpoint) Addr() string { return net.JoinHostPort(loopback, e.port) }

// LoopbackURL returns a user's connection string for Addr.
func (e endpoint) LoopbackURL(user, password, database string) string {
	return (&url.URL{Scheme: "postgres", User: url.UserPassword(user, password), Host: e.Addr(), Path: "/" + database}).String()
}

func listen() (net.Listener, endpoint, error) {
	listener, err := net.Listen("tcp", loopback+":0")
	if err != nil {
		return nil, endpoint{}, err
	}
	return listener, endpoint{strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)}, nil
}

func freeEndpoint() (endpoint, error) {
	listener, free, err := listen()
	if err != nil {
		return free, err
	}
	return free, listener.Close()
}
