package conninfo

import (
	"fmt"
	"os/user"

	"golang.org/x/sys/unix"
)

func setUserTimeout(socket, milliseconds int) error {
	return unix.SetsockoptInt(socket, unix.IPPROTO_TCP, unix.TCP_USER_TIMEOUT, milliseconds)
}

func requirePeer(socket int, name string) error {
	peer, err := unix.GetsockoptUcred(socket, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return err
	}
	account, err := user.LookupId(fmt.Sprint(peer.Uid))
	if err == nil && account.Username != name {
		return fmt.Errorf("the server runs as the user %q", account.Username)
	}
	return err
}
