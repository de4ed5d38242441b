package pgtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"time"
)

// CertifiedName is a host name in the certificate of a server with Options.TLS. It does not resolve: use it with hostaddr.
const CertifiedName = "db.test"

const (
	rootFile = "root.crt"
	certFile = "server.crt"
	keyFile  = "server.key"
)

// RootCert returns the path of the certificate of the authority that a server with Options.TLS has to itself.
// Other servers can read it too.
func (s *Server) RootCert() string { return s.path(rootFile) }

func (s *Server) certify() error {
	from, until := time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	root := &x509.Certificate{
		Subject: pkix.Name{CommonName: "pgtest authority " + rand.Text()}, NotBefore: from, NotAfter: until,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	// Before version 15, libpq finds an IP address only among the names.
	leaf := &x509.Certificate{
		Subject: pkix.Name{CommonName: CertifiedName}, NotBefore: from, NotAfter: until,
		DNSNames: []string{CertifiedName, loopback}, IPAddresses: []net.IP{net.ParseIP(loopback)},
	}
	rootKey, rootErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	leafKey, leafErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err := errors.Join(rootErr, leafErr); err != nil {
		return err
	}
	rootDER, rootErr := x509.CreateCertificate(rand.Reader, root, root, rootKey.Public(), rootKey)
	leafDER, leafErr := x509.CreateCertificate(rand.Reader, leaf, root, leafKey.Public(), rootKey)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(leafKey)
	save := func(name, kind string, der []byte) error {
		return s.write(name, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	return errors.Join(rootErr, leafErr, keyErr,
		save(rootFile, "CERTIFICATE", rootDER), save(certFile, "CERTIFICATE", leafDER), save(keyFile, "PRIVATE KEY", keyDER))
}
