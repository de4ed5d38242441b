// Package live_test runs plans across separate PostgreSQL servers, as a user
// who has a password and is no superuser, and compares the rows with those of
// one database that holds every table.
package live_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/internal/pgtest"
	"github.com/planfront/planfront/internal/postgres"
)

const (
	// secret is in the password, among characters that need quoting.
	secret   = "s3cretw0rd"
	password = `p@/'"\ $$é` + secret
)

// tables holds what each site stores. The first is the client's.
var tables = map[string]string{
	"eu": `create table region as select n id, 'region ' || n as name from generate_series(0, 4) n;`,
	"us": `create table orders as select n id, n % 700 customer_id, (n * 37 % 1000 / 8.0)::numeric(10, 3) total,
		timestamptz '2024-03-01 00:00+00' + n * interval '7 min' placed from generate_series(1, 20000) n;`,
	"ap": `create table customer as select n id, 'name ' || n as name, nullif(n % 6, 5) region_id from generate_series(1, 600) n;`,
}

// server is a site's server, with the database shop.
type server struct {
	*pgtest.Server
	name string
}

var (
	eu, us, ap *server
	program    string
)

func TestMain(m *testing.M) {
	if err := startAndRun(m); err != nil {
		log.Fatal(err)
	}
}

func startAndRun(m *testing.M) (err error) {
	dist := os.Getenv("PLANFRONT_DIST")
	if dist == "" {
		if dist, err = os.MkdirTemp("", "planfront-live"); err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(dist) }()
		if output, err := exec.Command("../../scripts/cli.sh", dist).CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, output)
		}
	}
	program = filepath.Join(dist, "planfront")
	for name, s := range map[string]**server{"eu": &eu, "us": &us, "ap": &ap} {
		if *s, err = startServer(name, tables[name]); err != nil {
			return err
		}
		defer (*s).Stop()
	}
	if err := eu.createDatabase("whole", "", tables["eu"]+tables["us"]+tables["ap"]); err != nil {
		return err
	}
	m.Run()
	return nil
}

// startServer logs every statement, so that tests can look for the password there.
func startServer(name, content string) (*server, error) {
	started, err := pgtest.StartOnLoopback()
	if err != nil {
		return nil, err
	}
	s := &server{started, name}
	_, err = s.admin("postgres", "create user app password $pw$"+password+"$pw$; alter user app set log_statement = 'all'")
	if err == nil {
		err = s.createDatabase("shop", "", content)
	}
	if err != nil {
		s.Stop()
	}
	return s, err
}

// createDatabase grants app only what docs/guides/run.md asks for.
func (s *server) createDatabase(name, options, content string) error {
	if _, err := s.admin("postgres", "create database "+name+" "+options); err != nil {
		return err
	}
	_, err := s.admin(name, content+`
		create extension postgres_fdw;
		grant usage on foreign data wrapper postgres_fdw to app;
		grant create on database `+name+` to app;
		grant select on all tables in schema public to app;
		analyze`)
	return err
}

// admin runs statements as the superuser, and returns the first value of the last.
func (s *server) admin(database, sql string) (value string, err error) {
	conn, err := pgconn.Connect(context.Background(), s.URL(database))
	if err != nil {
		return "", err
	}
	results, err := conn.Exec(context.Background(), sql).ReadAll()
	if err == nil && len(results[len(results)-1].Rows) > 0 {
		value = string(results[len(results)-1].Rows[0][0])
	}
	return value, errors.Join(err, conn.Close(context.Background()))
}

func (s *server) query(t *testing.T, sql string) string {
	t.Helper()
	value, err := s.admin("shop", sql)
	check(t, err)
	return value
}

func (s *server) url(database string) string { return s.LoopbackURL("app", password, database) }

func (s *server) site(t *testing.T, database string) postgres.Site {
	t.Helper()
	site, err := postgres.NewSite(s.name, s.url(database))
	check(t, err)
	return site
}

func (s *server) objects(t *testing.T) string {
	t.Helper()
	return s.query(t, `select concat_ws(' ', (select count(*) from pg_class), (select count(*) from pg_foreign_server),
		(select count(*) from pg_user_mapping), (select count(*) from pg_namespace where nspname !~ '^pg_'))`)
}

// leaveNoTrace fails the test if the servers end it with other objects, or with the password in their logs.
func leaveNoTrace(t *testing.T) {
	for _, s := range []*server{eu, us, ap} {
		before := s.objects(t)
		logged, err := s.Log()
		check(t, err)
		t.Cleanup(func() {
			if after := s.objects(t); after != before {
				t.Errorf("%s had the objects %s, and has %s", s.name, before, after)
			}
			if log, err := s.Log(); err != nil || strings.Contains(log[len(logged):], secret) {
				t.Errorf("the password is in the log of %s, or: %v", s.name, err)
			}
		})
	}
}

// hold runs statements in a transaction that lasts until release is called.
func (s *server) hold(database, sql string) (release func(), err error) {
	conn, err := pgconn.Connect(context.Background(), s.URL(database))
	if err != nil {
		return nil, err
	}
	return func() { _ = conn.Close(context.Background()) }, conn.Exec(context.Background(), "begin; "+sql).Close()
}

// block keeps queries from reading a table until the test ends or calls release.
func (s *server) block(t *testing.T, table string) (release func()) {
	release, err := s.hold("shop", "lock table "+table)
	check(t, err)
	t.Cleanup(release)
	return release
}

// await polls until a condition holds.
func (s *server) await(t *testing.T, condition string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); s.query(t, "select "+condition) != "t"; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("at %s, never: %s", s.name, condition)
		}
	}
}

func (s *server) awaitBlocked(t *testing.T, queries int) {
	t.Helper()
	s.await(t, fmt.Sprintf("count(*) = %d from pg_locks where not granted", queries))
}

// psql returns what psql --csv prints for a script.
func psql(t *testing.T, url, script string, flags ...string) (string, error) {
	t.Helper()
	command := exec.Command("psql", append([]string{"-Xq", "--csv", "-v", "ON_ERROR_STOP=1", url}, flags...)...)
	var stderr strings.Builder
	command.Stdin, command.Stderr = strings.NewReader(script), &stderr
	printed, err := command.Output()
	if err != nil {
		err = fmt.Errorf("psql: %w: %s", err, stderr.String())
	}
	return string(printed), err
}

// wantRowsOf compares with the query's rows on the database that holds every table.
func wantRowsOf(t *testing.T, query, got string) {
	t.Helper()
	want, err := psql(t, eu.url("whole"), query)
	check(t, err)
	if got != want {
		t.Errorf("got %d bytes:\n%.600s\nwant %d bytes:\n%.600s", len(got), got, len(want), want)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantMention(t *testing.T, text string, mentions ...string) {
	t.Helper()
	for _, mention := range mentions {
		if !strings.Contains(text, mention) {
			t.Errorf("%q is not in: %s", mention, text)
		}
	}
	if strings.Contains(text, secret) {
		t.Errorf("the password is in: %s", text)
	}
}
