// Package pgtest runs throwaway PostgreSQL servers for tests and benchmarks, and what stands in front of them.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
)

const superuser = "postgres"

// The ends of the range of supported major versions, which scripts/tools.sh installs.
// Neither build compiles queries with JIT, and the oldest has no ICU collations.
const (
	Oldest = 13
	Newest = 18
)

// Options describe a server. By default it has the machine's own version and listens only on a private socket.
type Options struct {
	// Version is Oldest, Newest or zero.
	Version int
	// Loopback makes it also listen on a free port of 127.0.0.1, where it asks every user for a password.
	Loopback bool
	// TLS implies Loopback. The certificate is for 127.0.0.1 and CertifiedName, and is signed by Server.RootCert.
	TLS bool
	// Settings have the form "wal_level=logical".
	Settings []string
}

// Server is a running PostgreSQL with an empty cluster in the C locale.
type Server struct {
	// daemon's folder holds the data and the socket.
	daemon
	// endpoint's port also names the socket file.
	endpoint
	options Options
	bin     string
	primary *Server
}

// Start creates a cluster in a temporary folder and waits until it accepts connections.
// It listens only on a private socket.
func Start() (*Server, error) { return StartWith(Options{}) }

// StartOnLoopback is Start with Options.Loopback.
func StartOnLoopback() (*Server, error) { return StartWith(Options{Loopback: true}) }

// StartWith is Start for a server with options.
func StartWith(options Options) (*Server, error) {
	return start(options, "initdb", "-U", superuser, "--auth-local=trust", "--auth-host=scram-sha-256", "-E", "UTF8", "--locale=C")
}

// start runs a server on the data folder that a program of PostgreSQL's creates.
func start(options Options, creator string, args ...string) (_ *Server, err error) {
	options.Loopback = options.Loopback || options.TLS
	s := &Server{options: options, endpoint: endpoint{"5432"}}
	if s.bin, err = findBinaries(options.Version); err != nil {
		return nil, err
	}
	if s.home, err = os.MkdirTemp("", "pgtest"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.Stop()
		}
	}()
	create, err := s.command(s.Program(creator), append(args, "-D", s.path("data"), "--no-sync")...)
	if err != nil {
		return nil, err
	}
	if output, err := create.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", creator, err, output)
	}
	if options.TLS {
		if err := s.certify(); err != nil {
			return nil, err
		}
	}
	if options.Loopback {
		if s.endpoint, err = freeEndpoint(); err != nil {
			return nil, err
		}
	}
	return s, s.boot()
}

// URL returns the superuser's connection string for a database. "postgres" exists from the start.
func (s *Server) URL(database string) string {
	options := url.Values{"host": {s.home}, "port": {s.port}}
	return (&url.URL{Scheme: "postgres", User: url.User(superuser), Path: "/" + database, RawQuery: options.Encode()}).String()
}

// Program returns the path of one of the programs of the server's version, such as psql.
func (s *Server) Program(name string) string { return filepath.Join(s.bin, name) }

// Stop ends the server and deletes its data. It may be called more than once.
func (s *Server) Stop() { s.remove(immediateShutdown) }

// Crash ends the server abruptly and starts it again at the same addresses.
// Recovery keeps what was committed, but empties unlogged tables.
func (s *Server) Crash() error {
	if _, err := s.flush(); err != nil {
		return err
	}
	s.end(immediateShutdown)
	return s.boot()
}

// flush writes out the commits that were not waited for, and returns a position in the WAL after them.
func (s *Server) flush() (string, error) {
	return ask[string](s, "select pg_logical_emit_message(true, 'pgtest', set_config('synchronous_commit', 'local', false))::text")
}

// ask returns the one value of a query.
func ask[T any](s *Server, query string) (value T, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	conn, err := pgx.Connect(ctx, s.URL("postgres"))
	if err != nil {
		return value, err
	}
	err = conn.QueryRow(ctx, query).Scan(&value)
	return value, errors.Join(err, conn.Close(ctx))
}

func (s *Server) boot() error {
	settings := []string{"listen_addresses=", "jit=off", "fsync=off", "synchronous_commit=off", "full_page_writes=off"}
	if s.options.Loopback {
		settings = append(settings, "listen_addresses="+loopback)
	}
	if s.options.TLS {
		settings = append(settings, "ssl=on", "ssl_cert_file="+s.path(certFile), "ssl_key_file="+s.path(keyFile))
	}
	args := []string{"-D", s.path("data"), "-k", s.home, "-p", s.port}
	for _, setting := range append(settings, s.options.Settings...) {
		args = append(args, "-c", setting)
	}
	if err := s.launch(s.Program("postgres"), args...); err != nil {
		return err
	}
	return s.await("PostgreSQL did not start", s.ready)
}

// ready reads the status line of the server's lock file, as pg_ctl does.
func (s *Server) ready() bool {
	lock, err := os.ReadFile(s.path("data/postmaster.pid"))
	return err == nil && strings.HasPrefix(string(lock), fmt.Sprintln(s.process.Pid)) && strings.Contains(string(lock), "\nready")
}
