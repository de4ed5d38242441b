// Package pgtest runs throwaway PostgreSQL servers for tests and benchmarks.
package pgtest

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	superuser    = "postgres"
	loopback     = "127.0.0.1"
	startTimeout = time.Minute
)

// Server is a running PostgreSQL with an empty cluster in the C locale.
type Server struct {
	// home holds the data, the log and the socket, and only its owner may enter it.
	home string
	// port names the socket file. Only a server from StartOnLoopback listens on it.
	port    string
	process *os.Process
	exited  chan struct{}
}

// Start creates a cluster in a temporary folder and waits until it accepts connections.
// It listens only on a private socket.
func Start() (*Server, error) { return start("", "5432") }

// StartOnLoopback is Start for a server that also listens on a free port of
// 127.0.0.1, where it asks every user for a password.
func StartOnLoopback() (*Server, error) {
	listener, err := net.Listen("tcp", loopback+":0")
	if err != nil {
		return nil, err
	}
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	if err := listener.Close(); err != nil {
		return nil, err
	}
	return start(loopback, port)
}

func start(address, port string) (_ *Server, err error) {
	bin, err := findBinaries()
	if err != nil {
		return nil, err
	}
	s := &Server{port: port}
	if s.home, err = os.MkdirTemp("", "pgtest"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.Stop()
		}
	}()
	initdb, err := s.command(bin, "initdb", "-U", superuser, "--auth-local=trust", "--auth-host=scram-sha-256", "-E", "UTF8", "--locale=C", "--no-sync")
	if err != nil {
		return nil, err
	}
	if output, err := initdb.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("initdb: %w\n%s", err, output)
	}
	if err := s.launch(bin, address); err != nil {
		return nil, err
	}
	return s, s.awaitReady()
}

// URL returns the superuser's connection string for a database. "postgres" exists from the start.
func (s *Server) URL(database string) string {
	options := url.Values{"host": {s.home}, "port": {s.port}}
	return (&url.URL{Scheme: "postgres", User: url.User(superuser), Path: "/" + database, RawQuery: options.Encode()}).String()
}

// LoopbackURL returns a user's connection string for a server from StartOnLoopback.
func (s *Server) LoopbackURL(user, password, database string) string {
	return (&url.URL{Scheme: "postgres", User: url.UserPassword(user, password), Host: net.JoinHostPort(loopback, s.port), Path: "/" + database}).String()
}

// Log returns what the server has logged.
func (s *Server) Log() (string, error) {
	log, err := os.ReadFile(s.path("log"))
	return string(log), err
}

// Stop ends the server and deletes its data. It may be called more than once.
func (s *Server) Stop() {
	if s.process != nil {
		// Signalling fails only when the server has already exited.
		_ = s.process.Signal(immediateShutdown)
		<-s.exited
	}
	_ = os.RemoveAll(s.home)
}

func (s *Server) command(bin, program string, args ...string) (*exec.Cmd, error) {
	cmd := exec.Command(filepath.Join(bin, program), append([]string{"-D", s.path("data")}, args...)...)
	cmd.Dir = s.home
	return cmd, confine(cmd)
}

func (s *Server) path(name string) string { return filepath.Join(s.home, name) }

func (s *Server) launch(bin, address string) error {
	cmd, err := s.command(bin, "postgres", "-k", s.home, "-p", s.port, "-c", "listen_addresses="+address, "-c", "jit=off",
		"-c", "fsync=off", "-c", "synchronous_commit=off", "-c", "full_page_writes=off")
	if err != nil {
		return err
	}
	log, err := os.Create(s.path("log"))
	if err != nil {
		return err
	}
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return errors.Join(err, log.Close())
	}
	s.process, s.exited = cmd.Process, make(chan struct{})
	go func() {
		// An immediate shutdown is a failure to Wait; awaitReady reports any other from the log.
		_ = cmd.Wait()
		close(s.exited)
	}()
	return log.Close()
}

// awaitReady watches the status line of the server's lock file, as pg_ctl does.
func (s *Server) awaitReady() error {
	deadline := time.After(startTimeout)
	for {
		if lock, err := os.ReadFile(s.path("data/postmaster.pid")); err == nil && strings.Contains(string(lock), "\nready") {
			return nil
		}
		select {
		case <-time.After(10 * time.Millisecond):
			continue
		case <-s.exited:
		case <-deadline:
		}
		log, err := s.Log()
		return errors.Join(fmt.Errorf("PostgreSQL did not start:\n%s", log), err)
	}
}
