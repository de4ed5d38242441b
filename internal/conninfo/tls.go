package conninfo

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// systemRoots is the sslrootcert that stands for the machine's own authorities.
const systemRoots = "system"

// tlsFile returns the file that a parameter names, or else libpq's default if it exists.
func (p parameters) tlsFile(name, standard string) string {
	if path := userFile(filepath.Join(".postgresql", standard), standard); p[name] == "" && !isAbsent(path) {
		return path
	}
	return p[name]
}

// resolveSSLMode writes down the sslmode that the other parameters imply.
func (p parameters) resolveSSLMode() error {
	if p["sslnegotiation"] == "direct" {
		if p["sslmode"] == "disable" || p["sslmode"] == "allow" {
			return fmt.Errorf("%s=direct needs sslmode=require or stronger", label("sslnegotiation"))
		}
		if p["sslmode"] == "prefer" {
			p["sslmode"] = "require"
		}
	}
	switch root := p.tlsFile("sslrootcert", "root.crt"); {
	case root == systemRoots:
		p["sslmode"] = "verify-full"
	case root != "" && p["sslmode"] == "require":
		p["sslmode"] = "verify-ca"
	}
	return nil
}

func (p parameters) verifies() bool { return strings.HasPrefix(p["sslmode"], "verify-") }

// withTLSFiles returns a copy that names the files that libpq would use, and only those, as pgx reads all that are named.
func (p parameters) withTLSFiles() parameters {
	files := maps.Clone(p)
	files["sslrootcert"], files["sslcert"], files["sslkey"] = "", "", ""
	if p.verifies() {
		files["sslrootcert"] = p.tlsFile("sslrootcert", "root.crt")
	}
	if cert := p.tlsFile("sslcert", "postgresql.crt"); !isAbsent(cert) {
		files["sslcert"], files["sslkey"] = cert, p.tlsFile("sslkey", "postgresql.key")
	}
	return files
}

// restrictTLS adds the checks that pgx lacks: protocol versions and revocation.
func (p parameters) restrictTLS(config *pgconn.Config) error {
	oldest, newest, err := p.tlsVersions()
	if err != nil {
		return err
	}
	secure := config.TLSConfig
	if secure == nil && len(config.Fallbacks) > 0 {
		secure = config.Fallbacks[0].TLSConfig
	}
	if secure == nil {
		return nil
	}
	secure.MinVersion, secure.MaxVersion = oldest, newest
	return p.checkRevocation(secure)
}

func (p parameters) tlsVersions() (oldest, newest uint16, err error) {
	const minimum, maximum = "ssl_min_protocol_version", "ssl_max_protocol_version"
	versions := map[string]uint16{"tlsv1": tls.VersionTLS10, "tlsv1.1": tls.VersionTLS11, "tlsv1.2": tls.VersionTLS12, "tlsv1.3": tls.VersionTLS13}
	oldest, newest = versions[strings.ToLower(cmp.Or(p[minimum], "TLSv1.2"))], versions[strings.ToLower(cmp.Or(p[maximum], "TLSv1.3"))]
	if oldest == 0 || newest < oldest {
		return 0, 0, fmt.Errorf("%s and %s must give a range within TLSv1, TLSv1.1, TLSv1.2 and TLSv1.3", label(minimum), label(maximum))
	}
	return oldest, newest, nil
}
