//go:build !linux

package httpserver

import "net"

// hasHungUp leaves it to net/http: only Linux reports a close behind unread bytes.
func hasHungUp(*net.TCPConn) bool { return false }
