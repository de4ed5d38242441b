package httpserver

import (
	"net"

	"golang.org/x/sys/unix"
)

// hasHungUp reports whether the other end has closed, even behind bytes that are still unread.
func hasHungUp(socket *net.TCPConn) bool {
	raw, err := socket.SyscallConn()
	if err != nil {
		return true
	}
	events := 0
	err = raw.Control(func(fd uintptr) {
		// A poll that is interrupted sees nothing, and the next one will.
		events, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLRDHUP}}, 0)
	})
	return err != nil || events > 0
}
