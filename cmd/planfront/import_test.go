package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/planfront/planfront/internal/pgtest"
)

func TestImport(t *testing.T) {
	server, err := pgtest.StartOnLoopback()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Stop)
	psql := exec.CommandContext(t.Context(), "psql", "-Xq", "-v", "ON_ERROR_STOP=1", server.URL("postgres"))
	psql.Stdin = strings.NewReader(`
		create role reader login password 'hunter2';
		create database eu;
		create database us;
		\connect eu
		create table region (id int primary key);
		create table customer as select i as id, 'Zoë ' || i % 3 as name, i || '@example.com' as mail from generate_series(1, 300) i;
		grant select on region, customer to reader;
		analyze;
		\connect us
		create table region (id int primary key);
		create table orders as select i as id, i % 300 as customer from generate_series(1, 5000) i;
		grant select on region, orders to reader;
		analyze;`)
	if output, err := psql.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	commands := scriptCommands()
	// unlink takes the measured links out of a scenario.
	commands["unlink"] = func(ts *testscript.TestScript, _ bool, args []string) {
		text := regexp.MustCompile(`(?s),\n  "links": \[.*?\n  \]`).ReplaceAllString(ts.ReadFile(args[0]), "")
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o600))
	}
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/import.txtar"},
		Cmds:  commands,
		Setup: func(env *testscript.Env) error {
			env.Setenv("EU", server.LoopbackURL("reader", "hunter2", "eu"))
			env.Setenv("US", server.LoopbackURL("reader", "hunter2", "us"))
			env.Setenv("REFUSED", server.LoopbackURL("reader", "hunter3", "us"))
			env.Setenv("PGCLIENTENCODING", "UTF8")
			return nil
		},
	})
}
