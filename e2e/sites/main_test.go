// Package sites_test holds the program to docs/reference/meaning.md. It spreads tables over databases that
// differ in every way that sites can, and compares what run prints with the rows of one database that holds them all.
// The logins have passwords, and are no superusers.
package sites_test

import (
	"bytes"
	"context"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/internal/pgtest"
)

const password = "open sesame"

var program string

func TestMain(m *testing.M) {
	dist := os.Getenv("PLANFRONT_DIST")
	if dist == "" {
		dist = build()
		defer func() { _ = os.RemoveAll(dist) }()
	}
	program = filepath.Join(dist, "planfront")
	defer servers.stop()
	m.Run()
}

func build() (dist string) {
	dist, err := os.MkdirTemp("", "planfront-sites")
	if err != nil {
		log.Fatal(err)
	}
	if output, err := exec.Command("../../scripts/cli.sh", dist).CombinedOutput(); err != nil {
		log.Fatalf("%v\n%s", err, output)
	}
	return dist
}

// planfront returns what the program prints. Its error is what the program says of a failure.
func planfront(ctx context.Context, stdin string, args ...string) (stdout, stderr string, err error) {
	command := exec.CommandContext(ctx, program, args...)
	var out, messages bytes.Buffer
	command.Stdin, command.Stdout, command.Stderr = bytes.NewBufferString(stdin), &out, &messages
	err = command.Run()
	return out.String(), messages.String(), err
}

// serverOptions has the servers that tests may ask for.
var serverOptions = map[string]pgtest.Options{
	"usual":     {},
	"oldest":    {Version: pgtest.Oldest},
	"newest":    {Version: pgtest.Newest},
	"publisher": {Settings: []string{"wal_level=logical"}},
}

// serverPool starts each server when it is first needed.
type serverPool struct {
	sync.Mutex
	started map[string]*pgtest.Server
}

var servers = serverPool{started: map[string]*pgtest.Server{}}

func (p *serverPool) get(t *testing.T, name string) *pgtest.Server {
	p.Lock()
	defer p.Unlock()
	options, known := serverOptions[name]
	if !known {
		t.Fatalf("there is no server %q", name)
	}
	if p.started[name] == nil {
		options.Loopback, options.Settings = true, append(options.Settings, "autovacuum=off")
		server, err := pgtest.StartWith(options)
		check(t, err)
		p.started[name] = server
		_, err = execute(server.URL("postgres"), "create user app password '"+password+"'; create user guest password '"+password+"'")
		check(t, err)
	}
	return p.started[name]
}

func (p *serverPool) stop() {
	for _, server := range p.started {
		server.Stop()
	}
}

// execute runs statements in a session of their own, and returns the result of the last. With values, there is one.
func execute(url, sql string, values ...[]byte) (*pgconn.Result, error) {
	ctx := context.Background()
	conn, err := pgconn.Connect(ctx, url)
	if err != nil {
		return nil, err
	}
	var results *pgconn.MultiResultReader
	if values == nil {
		results = conn.Exec(ctx, sql)
	} else {
		var bound pgconn.Batch
		bound.ExecParams(sql, values, nil, nil, nil)
		results = conn.ExecBatch(ctx, &bound)
	}
	last := &pgconn.Result{}
	for results.NextResult() {
		// Read leaves out the columns of a result without rows.
		columns := append([]pgconn.FieldDescription(nil), results.ResultReader().FieldDescriptions()...)
		last = results.ResultReader().Read()
		last.FieldDescriptions = columns
	}
	return last, errors.Join(results.Close(), conn.Close(ctx))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
