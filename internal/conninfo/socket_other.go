//go:build !linux

package conninfo

import "errors"

// setUserTimeout does nothing, as in libpq on a system without TCP_USER_TIMEOUT.
func setUserTimeout(int, int) error { return nil }

func requirePeer(int, string) error {
	return errors.New("only on Linux can Planfront check the server's user; connect over TCP with sslmode=verify-full")
}
