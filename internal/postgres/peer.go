package postgres

import (
	"fmt"
	"net"

	"github.com/planfront/planfront/internal/fdw"
)

// ReachedAt returns the site with the address, HOST or HOST:PORT, at which the other sites reach it.
func (s Site) ReachedAt(address string) Site {
	s.peerHost = address
	if host, port, err := net.SplitHostPort(address); err == nil {
		s.peerHost, s.peerPort = host, port
	}
	return s
}

func (s Site) serverOptions() []string {
	options := []string{"host " + fdw.Literal(s.peerHost), "port " + fdw.Literal(s.peerPort), "sslmode " + fdw.Literal(s.sslMode()),
		fmt.Sprintf("connect_timeout '%.0f'", s.config.ConnectTimeout.Seconds())}
	if s.config.Database != "" {
		options = append(options, "dbname "+fdw.Literal(s.config.Database))
	}
	return options
}

// sslMode recovers the URL's sslmode, so that sites meet as securely as the runner meets them.
func (s Site) sslMode() string {
	secure, fallback := s.config.TLSConfig, len(s.config.Fallbacks) > 0
	switch {
	case fallback:
		return "prefer"
	case secure == nil:
		return "disable"
	case !secure.InsecureSkipVerify:
		return "verify-full"
	case secure.VerifyPeerCertificate != nil:
		return "verify-ca"
	}
	return "require"
}

func adviseLink(err error, source string) error {
	switch sqlState(err) {
	case cannotConnect:
		return fmt.Errorf("%w; if it reaches site %q at another address, give that with --peer %[2]s=HOST:PORT", err, source)
	case passwordRequired:
		return fmt.Errorf("%w; site %q must ask for a password, and its URL must give it", err, source)
	}
	return err
}
