package pgtest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// PoolMode says for how long PgBouncer lends a client a connection to the server.
type PoolMode string

// The modes of a Pooler.
const (
	TransactionPooling PoolMode = "transaction"
	SessionPooling     PoolMode = "session"
)

// Pooler is PgBouncer on loopback. It asks every user for the password that the server has for them.
type Pooler struct {
	daemon
	endpoint
}

const poolerConfig = `[databases]
* = host=%s port=%s auth_user=` + superuser + `
[pgbouncer]
listen_addr = ` + loopback + `
listen_port = %s
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = %s
default_pool_size = %d
`

// StartPooler puts PgBouncer in front of the server, with size connections for each user and database.
func (s *Server) StartPooler(mode PoolMode, size int) (_ *Pooler, err error) {
	program, err := findPooler()
	if err != nil {
		return nil, err
	}
	p := &Pooler{}
	if p.endpoint, err = freeEndpoint(); err != nil {
		return nil, err
	}
	if p.home, err = os.MkdirTemp("", "pgtest"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p.Stop()
		}
	}()
	err = errors.Join(
		p.write("pgbouncer.ini", fmt.Appendf(nil, poolerConfig, s.home, s.port, p.port, mode, size)),
		p.write("users.txt", fmt.Appendf(nil, "%q %q\n", superuser, superuser)))
	if err != nil {
		return nil, err
	}
	if err := p.launch(program, "pgbouncer.ini"); err != nil {
		return nil, err
	}
	return p, p.await("PgBouncer did not start", func() bool {
		log, err := p.Log()
		return err == nil && strings.Contains(log, "process up")
	})
}

// URL returns the superuser's connection string for a database.
func (p *Pooler) URL(database string) string { return p.LoopbackURL(superuser, superuser, database) }

// Stop ends PgBouncer. It may be called more than once.
func (p *Pooler) Stop() { p.remove(os.Kill) }

func findPooler() (string, error) {
	for _, name := range []string{"pgbouncer", "/usr/sbin/pgbouncer"} {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", errors.New(`no PgBouncer found: install it ("apt-get install pgbouncer" or "brew install pgbouncer")`)
}
