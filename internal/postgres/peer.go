package postgres

import (
	"net"
	"strings"
)

// ReachedAt returns the site with the address, HOST or HOST:PORT, at which the other sites reach it.
func (s Site) ReachedAt(address string) Site {
	s.peerHost, s.peerPort = strings.Trim(address, "[]"), ""
	if host, port, err := net.SplitHostPort(address); err == nil {
		s.peerHost, s.peerPort = host, port
	}
	return s
}

// ForPeer returns libpq's parameters with which another site reaches this one, without the Credentials.
// Both are those of the server that answered, so call them once the site has been connected to.
func (s Site) ForPeer() map[string]string { return s.address.ForPeer(s.peerHost, s.peerPort) }

// Credentials returns the login's.
func (s Site) Credentials() (user, password string) { return s.config.User, s.config.Password }
