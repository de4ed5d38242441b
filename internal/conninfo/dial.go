package conninfo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"syscall"
	"time"
)

// dial opens a socket with the keepalives, tcp_user_timeout and requirepeer.
func (p parameters) dial(ctx context.Context, network, address string) (net.Conn, error) {
	// To libpq 0 keeps the system's value, and to Go a negative number does.
	orSystem := func(name string) int { return cmp.Or(p.integer(name), -1) }
	dialer := net.Dialer{
		Timeout:   time.Duration(p.integer("connect_timeout")) * time.Second,
		KeepAlive: -1,
		KeepAliveConfig: net.KeepAliveConfig{
			Enable:   p.integer("keepalives") != 0,
			Idle:     time.Duration(orSystem("keepalives_idle")) * time.Second,
			Interval: time.Duration(orSystem("keepalives_interval")) * time.Second,
			Count:    orSystem("keepalives_count"),
		},
	}
	conn, err := dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	switch {
	case network == "unix" && p["requirepeer"] != "":
		err = control(conn, "requirepeer", func(socket int) error { return requirePeer(socket, p["requirepeer"]) })
	case network == "tcp" && p.integer("tcp_user_timeout") > 0:
		err = control(conn, "tcp_user_timeout", func(socket int) error { return setUserTimeout(socket, p.integer("tcp_user_timeout")) })
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// control applies a parameter to a connection's descriptor.
func control(conn net.Conn, name string, apply func(socket int) error) error {
	raw, err := conn.(syscall.Conn).SyscallConn()
	if err != nil {
		return err
	}
	var fault error
	err = raw.Control(func(socket uintptr) { fault = apply(int(socket)) })
	if fault != nil {
		return fmt.Errorf("%s: %w", name, fault)
	}
	return err
}
