package conninfo

import (
	"cmp"
	"maps"
	"path/filepath"
	"strings"
)

// carried are the parameters that mean the same on another machine.
var carried = []string{
	"dbname", "options", "sslmode", "ssl_min_protocol_version", "ssl_max_protocol_version", "channel_binding", "require_auth", "gssencmode",
	"connect_timeout", "keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count", "tcp_user_timeout",
}

// ForPeer returns the parameters with which libpq on another machine reaches
// the server that answered, as securely as this one does. A host or a port
// that is not empty replaces the server's own.
//
// They hold no credentials. Files that the connection string names must have
// the same path there; for the others, that machine's defaults apply.
func (a *Address) ForPeer(host, port string) map[string]string {
	answered := a.current()
	p := answered.parameters
	peer := parameters{"port": cmp.Or(port, p["port"])}
	peer["host"], peer["hostaddr"] = answered.reachedAt(host)
	for _, name := range carried {
		peer[name] = p[name]
	}
	if p.verifies() {
		for _, name := range []string{"sslrootcert", "sslcrl", "sslcrldir"} {
			peer[name] = absolute(p[name])
		}
	}
	// Older versions of libpq refuse this parameter, so the default is left out.
	if p["sslsni"] == "0" {
		peer["sslsni"] = "0"
	}
	if isSocket(peer["host"]) {
		peer["requirepeer"] = p["requirepeer"]
	}
	maps.DeleteFunc(peer, func(name, value string) bool {
		// libpq documents 0 as the system's default, but Linux refuses it.
		return value == "" || (value == "0" && strings.HasPrefix(name, "keepalives_"))
	})
	return peer
}

// reachedAt keeps the server's name, which its certificate is checked against, wherever an IP address allows that.
func (a *answer) reachedAt(other string) (host, hostaddr string) {
	host = a.parameters["host"]
	switch {
	case other == "" && a.oneOfMany:
		return host, a.ip
	case other == "":
		return host, a.parameters["hostaddr"]
	case isIP(other) && !isSocket(host):
		return host, other
	}
	return other, ""
}

func absolute(path string) string {
	full, err := filepath.Abs(path)
	if err != nil || path == "" || path == systemRoots {
		return path
	}
	return full
}
