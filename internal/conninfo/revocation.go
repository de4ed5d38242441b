package conninfo

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// revocations are the lists of sslcrl and sslcrldir.
type revocations []*x509.RevocationList

// checkRevocation makes a connection fail unless the lists clear the server's certificate.
func (p parameters) checkRevocation(secure *tls.Config) error {
	if !p.verifies() {
		if p["sslcrl"]+p["sslcrldir"] != "" {
			return fmt.Errorf("%s and %s need sslmode=verify-ca or verify-full", label("sslcrl"), label("sslcrldir"))
		}
		return nil
	}
	lists, err := p.revocations()
	if err != nil || lists == nil {
		return err
	}
	secure.VerifyConnection = func(state tls.ConnectionState) error {
		options := x509.VerifyOptions{Roots: secure.RootCAs, Intermediates: x509.NewCertPool()}
		for _, cert := range state.PeerCertificates[1:] {
			options.Intermediates.AddCert(cert)
		}
		chains, err := state.PeerCertificates[0].Verify(options)
		for _, chain := range chains {
			if err = lists.clear(chain); err == nil {
				break
			}
		}
		return err
	}
	return nil
}

func (p parameters) revocations() (revocations, error) {
	var paths []string
	if folder := p["sslcrldir"]; folder != "" {
		// These are the names that "openssl rehash" gives. Without a folder there are none.
		names, _ := os.ReadDir(folder)
		for _, name := range names {
			if hashed, _ := filepath.Match("*.r[0-9]*", name.Name()); hashed {
				paths = append(paths, filepath.Join(folder, name.Name()))
			}
		}
		if paths == nil {
			return nil, fmt.Errorf("%s: %s holds no lists that openssl rehash has named", label("sslcrldir"), folder)
		}
	}
	if file := p.tlsFile("sslcrl", "root.crl"); file != "" && (paths == nil || p["sslcrl"] != "") {
		paths = append(paths, file)
	}
	var all revocations
	for _, path := range paths {
		lists, err := readRevocations(path)
		if err != nil {
			return nil, fmt.Errorf("sslcrl or sslcrldir: %w", err)
		}
		all = append(all, lists...)
	}
	return all, nil
}

func readRevocations(path string) (revocations, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var lists revocations
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "X509 CRL" {
			continue
		}
		list, err := x509.ParseRevocationList(block.Bytes)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		lists = append(lists, list)
	}
	if lists == nil {
		return nil, fmt.Errorf("%s holds no revocation list in PEM form", path)
	}
	return lists, nil
}

// clear wants, as libpq does, a current list from each issuer in the chain, and no certificate of the chain on one.
func (r revocations) clear(chain []*x509.Certificate) error {
	for i, cert := range chain {
		issuer, covered := chain[min(i+1, len(chain)-1)], false
		for _, list := range r {
			if issuer.CheckSignature(list.SignatureAlgorithm, list.RawTBSRevocationList, list.Signature) != nil {
				continue
			}
			if slices.ContainsFunc(list.RevokedCertificateEntries, func(e x509.RevocationListEntry) bool { return e.SerialNumber.Cmp(cert.SerialNumber) == 0 }) {
				return errors.New("sslcrl: the server's certificate is revoked")
			}
			covered = covered || list.NextUpdate.IsZero() || time.Now().Before(list.NextUpdate)
		}
		if !covered {
			return fmt.Errorf("sslcrl: there is no current revocation list from %q", issuer.Subject)
		}
	}
	return nil
}
