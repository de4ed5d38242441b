package postgres

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/core/sitesql"
)

// ReachedAt returns the site with the address, HOST or HOST:PORT, at which the other sites reach it.
func (s Site) ReachedAt(address string) Site {
	s.peerHost, s.peerPort = strings.Trim(address, "[]"), ""
	if host, port, err := net.SplitHostPort(address); err == nil {
		s.peerHost, s.peerPort = host, port
	}
	return s
}

// serverOptions returns the options of a foreign server for the site. Call it once the site has been connected to.
func (s Site) serverOptions(direct bool) []string {
	parameters := s.address.ForPeer(s.peerHost, s.peerPort)
	if direct {
		parameters["options"] = strings.TrimSpace(parameters["options"] + " " + sitesql.DirectOptions)
	}
	var options []string
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		options = append(options, name+" "+sitesql.Literal(parameters[name]))
	}
	return options
}

const adviceOnAddress = `if it reaches site "SITE" at another address, give that with --peer SITE=HOST:PORT`

// linkAdvice goes by the words of libpq, because postgres_fdw gives all its failures one SQLSTATE. The first match counts.
var linkAdvice = []struct {
	symptoms []string
	advice   string
}{
	{[]string{`root certificate file "system"`}, `that server's libpq is older than 16 and lacks sslrootcert=system: in the URL of site "SITE", ` +
		`name a file of authorities that both machines have`},
	{[]string{"root certificate"}, `that server checks the certificate of site "SITE" itself, so its own machine needs the authority's file: ` +
		`put it at that path, readable by the server's user, or set sslrootcert in the URL of site "SITE" to a path that both machines have`},
	{[]string{"does not match host name"}, `the certificate of site "SITE" lacks the name at which that server reaches it: ` +
		`give --peer SITE= a name in the certificate, or an IP address, with which the name in the URL is checked`},
	{[]string{"certificate verify failed"}, `that server does not trust the certificate of site "SITE": ` +
		`its own copies of sslrootcert and sslcrl (by default in ~/.postgresql of the server's user) must match yours`},
	{[]string{"client certificate", "certificate required", "certificate authentication"}, `site "SITE" wants a client certificate, and yours stays with you: ` +
		`give that server its own, as ~/.postgresql/postgresql.crt and postgresql.key of the server's user`},
	{[]string{"pg_hba.conf"}, `the pg_hba.conf of site "SITE" must let the user in from that server's address`},
	{[]string{"authentication", "password", "channel binding"}, `site "SITE" answered, but the login from that server failed: ` +
		`its pg_hba.conf must take the user's password from that server's address, by a method that its URL allows`},
	{[]string{"SSL", "TLS", "certificate", "private key"}, `that server could not set up TLS with site "SITE" as the URL of "SITE" demands`},
	{[]string{"does not exist"}, adviceOnAddress},
	// The site answered, and its message says all.
	{[]string{"FATAL:"}, ""},
}

// adviseLink adds a remedy to the error of a server that could not define or open its link to the site source.
func adviseLink(err error, source string) error {
	fault, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return err
	}
	advice := adviceOnLink(fault)
	if advice == "" {
		return err
	}
	return fmt.Errorf("%w; %s", err, strings.ReplaceAll(advice, "SITE", source))
}

func adviceOnLink(fault *pgconn.PgError) string {
	switch fault.Code {
	case passwordRequired:
		return `site "SITE" must ask for a password, and its URL must give it`
	case cannotConnect:
		for _, known := range linkAdvice {
			if slices.ContainsFunc(known.symptoms, func(symptom string) bool { return strings.Contains(fault.Detail, symptom) }) {
				return known.advice
			}
		}
		return adviceOnAddress
	}
	return ""
}
