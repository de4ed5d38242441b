package fdw

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/core/sitesql"
	"github.com/planfront/planfront/internal/exec"
)

// The SQLSTATEs that have advice.
const (
	undefinedObject        = "42704"
	invalidTableDefinition = "42P16"
	insufficientPrivilege  = "42501"
	invalidOption          = "HV00D"
	cannotConnect          = "08001"
	passwordRequired       = "2F003"
)

func adviseSetUp(err error) error {
	switch exec.SQLState(err) {
	case undefinedObject:
		return exec.Unfit("%w; a superuser must run CREATE EXTENSION postgres_fdw in that database", err)
	case invalidOption:
		return fmt.Errorf("%w; that server's libpq is too old for this parameter of another site's URL: upgrade it, or take the parameter out", err)
	case insufficientPrivilege:
		return exec.Unfit("%w; the user needs CREATE and TEMPORARY on the database, and USAGE on the foreign data wrapper postgres_fdw", err)
	}
	return err
}

// adviseStage marks the failure to store a stage's rows in a table.
func adviseStage(err error) error {
	if exec.SQLState(err) == invalidTableDefinition {
		return exec.Unfit("%w; a row value cannot cross sites, so select its fields, or make it jsonb in a view WITH (security_barrier) at its site", err)
	}
	return err
}

// adviseServer says how a site could get into the one that it reads from.
func (e *execution) adviseServer(err error, reader *member, source string) error {
	state, own := exec.SQLState(err), e.transport.Servers[source]
	switch {
	case source == "" || state == "":
		return err
	case own != "":
		return fmt.Errorf("%w; site %q needs a foreign server %s that leads to site %q, USAGE on it, and a user mapping to the user %q",
			err, reader.Name, sitesql.Name(own), source, e.member(source).Login().User)
	case !e.transport.SendPasswords && (state == passwordRequired || strings.Contains(err.Error(), "no password supplied")):
		return fmt.Errorf("site %q needs a password to read from site %q; make a foreign server and a user mapping for it there, and name it with "+
			"--server %[2]s=NAME, or say --send-passwords to store the URL's password at %[1]q while the query runs", reader.Name, source)
	case strings.Contains(err.Error(), "unsupported startup parameter"):
		return fmt.Errorf("%w; that address of site %q is a connection pooler's, so give the server's own with --peer %[2]s=HOST:PORT", err, source)
	}
	return adviseLink(err, source)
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
