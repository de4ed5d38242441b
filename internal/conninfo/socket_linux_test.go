package conninfo

import (
	"net"
	"os/user"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func dialOwnListener(t *testing.T, text, network, address string) net.Conn {
	listener, err := net.Listen(network, address)
	check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	p, err := gather(text)
	check(t, err)
	conn, err := p.dial(t.Context(), network, listener.Addr().String())
	check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestSocketHasTheTimeouts(t *testing.T) {
	conn := dialOwnListener(t, "keepalives_idle=31 keepalives_interval=7 keepalives_count=2 tcp_user_timeout=9000", "tcp", "127.0.0.1:0")
	for option, want := range map[int]int{unix.TCP_KEEPIDLE: 31, unix.TCP_KEEPINTVL: 7, unix.TCP_KEEPCNT: 2, unix.TCP_USER_TIMEOUT: 9000} {
		check(t, control(conn, "option", func(socket int) error {
			got, err := unix.GetsockoptInt(socket, unix.IPPROTO_TCP, option)
			if got != want {
				t.Errorf("option %d is %d, want %d", option, got, want)
			}
			return err
		}))
	}
}

func TestRequiredPeerIsAccepted(t *testing.T) {
	me, err := user.Current()
	check(t, err)
	dialOwnListener(t, "requirepeer="+me.Username, "unix", filepath.Join(t.TempDir(), "socket"))
}
