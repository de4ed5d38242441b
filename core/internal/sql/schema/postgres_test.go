//go:build !js

package schema_test

import (
	"flag"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/sql/bind"
	"github.com/planfront/planfront/core/pgimport"
	"github.com/planfront/planfront/internal/pgtest"
)

var migrations = flag.Int("migrations", 60, "how many random migrations to compare with PostgreSQL")

// database is a real server, which says what DDL truly declares.
type database struct {
	url        string
	connection *pgx.Conn
}

func startDatabase(t *testing.T, version int) *database {
	t.Helper()
	server, err := pgtest.StartWith(pgtest.Options{Version: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Stop)
	d := &database{url: server.URL("postgres")}
	if d.connection, err = pgx.Connect(t.Context(), d.url); err != nil {
		t.Fatal(err)
	}
	return d
}

func (d *database) run(t *testing.T, statements string) {
	t.Helper()
	if _, err := d.connection.Exec(t.Context(), statements); err != nil {
		t.Fatal(err)
	}
}

func (d *database) empty(t *testing.T) {
	t.Helper()
	d.run(t, `drop schema if exists public, sales, "Back Office" cascade; create schema public; drop foreign data wrapper if exists w cascade`)
}

func (d *database) dump(t *testing.T, options ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "pg_dump", append(options, d.url)...)
	command.Stderr = t.Output()
	output, err := command.Output()
	if err != nil {
		t.Fatalf("pg_dump: %v", err)
	}
	return string(output)
}

// imported returns the DDL that the importer derives from the same catalogs.
func (d *database) imported(t *testing.T) string {
	t.Helper()
	var output string
	if err := d.connection.QueryRow(t.Context(), pgimport.Query()).Scan(&output); err != nil {
		t.Fatal(err)
	}
	scenario, _, err := pgimport.Scenario([]pgimport.Site{{Output: output}}, pgimport.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return scenario.Schema
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// truth is what PostgreSQL's catalogs say, in the form of columns and constraints.
type truth []fact

type fact struct {
	Text    string
	InDumps bool
}

func (d *database) truth(t *testing.T) truth {
	t.Helper()
	rows, _ := d.connection.Query(t.Context(), readFile(t, "testdata/facts.sql"))
	facts, err := pgx.CollectRows(rows, pgx.RowToStructByPos[fact])
	if err != nil {
		t.Fatal(err)
	}
	return facts
}

// expectSound checks that all that the catalog says is true.
func (known truth) expectSound(t *testing.T, what string, cat *catalog.Catalog) {
	t.Helper()
	for _, claim := range append(columns(cat), constraints(cat)...) {
		if !slices.ContainsFunc(known, func(f fact) bool { return implies(f.Text, claim) }) {
			t.Errorf("%q is false in %s", claim, what)
		}
	}
}

// expectExact checks that the catalog also leaves out nothing that a dump shows.
func (known truth) expectExact(t *testing.T, what string, cat *catalog.Catalog) {
	t.Helper()
	known.expectSound(t, what, cat)
	claims := append(columns(cat), constraints(cat)...)
	for _, f := range known {
		if f.InDumps && !slices.ContainsFunc(claims, func(claim string) bool { return implies(claim, f.Text) }) {
			t.Errorf("%q is missing in %s", f.Text, what)
		}
	}
}

// implies ignores the order of columns, which a dump changes for inheritance children.
func implies(known, claim string) bool {
	split := func(text string) (head string, names []string) {
		head, rest, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
		return head, strings.Split(rest, ", ")
	}
	head, names := split(claim)
	knownHead, knownNames := split(known)
	if head != knownHead || strings.HasPrefix(head, "foreign key") {
		return known == claim
	}
	within := !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(knownNames, name) })
	return within && (len(names) == len(knownNames) || strings.HasPrefix(head, "not null"))
}

func TestAgainstPostgreSQL(t *testing.T) {
	d := startDatabase(t, 0)
	t.Run("constraints", d.testConstraints)
	t.Run("whole dumps", d.testWholeDumps)
	t.Run("system views", d.testSystemViews)
	t.Run("migrations", d.testMigrations)
}

func (d *database) testConstraints(t *testing.T) {
	for _, c := range constraintCases(t) {
		if strings.HasPrefix(c.Name, "18") {
			continue
		}
		d.empty(t)
		d.run(t, string(c.Data))
		known := d.truth(t)
		known.expectExact(t, c.Name, load(t, string(c.Data)))
		known.expectExact(t, "the dump of "+c.Name, load(t, d.dump(t)))
		known.expectSound(t, "the import of "+c.Name, load(t, d.imported(t)))
	}
}

func (d *database) testWholeDumps(t *testing.T) {
	d.empty(t)
	d.run(t, readFile(t, "testdata/shop.sql"))
	known := d.truth(t)
	for _, options := range []string{
		"--schema-only", "--create --clean", "--clean --if-exists --no-owner", "--inserts", "--column-inserts --rows-per-insert=2",
		"--quote-all-identifiers --disable-dollar-quoting --use-set-session-authorization", "--load-via-partition-root",
	} {
		cat := load(t, d.dump(t, strings.Fields(options)...))
		known.expectExact(t, options, cat)
		if len(cat.Views) != 5 {
			t.Errorf("%s: %d views can be inlined, want 5", options, len(cat.Views))
		}
		for _, view := range cat.Views {
			d.expectView(t, view, cat)
			if strings.Contains(view.Statement, "NULL::bigint") {
				t.Errorf("%s: pg_dump's stand-in for view %s was kept", options, view.Name)
			}
		}
	}
}

// testSystemViews reads the largest set of real views that every server has.
func (d *database) testSystemViews(t *testing.T) {
	cat := load(t, d.dump(t, "--schema-only", "--schema=pg_catalog", "--schema=information_schema"))
	if len(cat.Views) < 100 {
		t.Errorf("only %d views can be inlined", len(cat.Views))
	}
	for _, view := range cat.Views {
		d.expectView(t, view, cat)
	}
}

func (d *database) expectView(t *testing.T, view *catalog.View, cat *catalog.Catalog) {
	t.Helper()
	query := "select * from " + quote.Path(view.Name.Schema, view.Name.Object)
	described, err := d.connection.PgConn().Prepare(t.Context(), "", query, nil)
	if err != nil {
		t.Fatal(err)
	}
	bound, _, err := bind.Query(query, cat, api.Limits{})
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	var want, got []string
	for _, field := range described.Fields {
		want = append(want, field.Name)
	}
	for _, output := range bound.Outputs {
		got = append(got, output.Name)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s has columns %q, want %q, from\n%s", view.Name, got, want, view.Statement)
	}
}

// testMigrations replays random DDL. Where a script leaves doubt a true
// constraint may be lost, but a false one must never be gained. A dump leaves none.
func (d *database) testMigrations(t *testing.T) {
	const mostDumped = 25 // pg_dump takes most of a migration's time
	for seed := range uint64(*migrations) {
		d.empty(t)
		script := d.accepted(t, migration(seed, nil))
		known, what := d.truth(t), fmt.Sprintf("migration %d:\n%s", seed, script)
		known.expectSound(t, what, load(t, script))
		if seed < mostDumped {
			known.expectExact(t, "the dump of "+what, load(t, d.dump(t)))
			known.expectExact(t, "the import of "+what, load(t, d.imported(t)))
		}
	}
}

// accepted runs statements, and returns a script of those that were valid.
func (d *database) accepted(t *testing.T, statements iter.Seq[string]) string {
	var script strings.Builder
	for statement := range statements {
		if _, err := d.connection.Exec(t.Context(), statement); err == nil {
			script.WriteString(statement + ";\n")
		}
	}
	return script.String()
}

func TestAgainstTheNewestPostgreSQL(t *testing.T) {
	d := startDatabase(t, pgtest.Newest)
	for _, c := range constraintCases(t) {
		if strings.HasPrefix(c.Name, "18") {
			d.empty(t)
			d.run(t, string(c.Data))
			d.truth(t).expectSound(t, c.Name, load(t, string(c.Data)))
		}
	}
	for seed := range uint64(*migrations) {
		d.empty(t)
		script := d.accepted(t, migration(seed, newestChoices))
		d.truth(t).expectSound(t, fmt.Sprintf("migration %d:\n%s", seed, script), load(t, script))
	}
}
