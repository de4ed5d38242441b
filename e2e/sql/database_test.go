package sql

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/planfront/planfront/e2e/sql/generate"
	"github.com/planfront/planfront/internal/pgtest"
)

var dataSeed = flag.Uint64("data", 1, "seed of the tables' contents")

var server *pgtest.Server

func TestMain(m *testing.M) {
	flag.Parse()
	var err error
	if server, err = pgtest.Start(); err != nil {
		log.Fatal(err)
	}
	defer server.Stop()
	for _, set := range generate.DataSets(*dataSeed) {
		if err := createDatabase(set.Name, generate.Schema+set.Inserts+"analyze"); err != nil {
			log.Panicf("loading %s: %v", set.Name, err)
		}
	}
	m.Run()
}

func createDatabase(name, script string) error {
	if err := execute("postgres", "drop database if exists "+name+" with (force)"); err != nil {
		return err
	}
	if err := execute("postgres", "create database "+name); err != nil {
		return err
	}
	return execute(name, script)
}

func execute(database, script string) error {
	ctx := context.Background()
	conn, err := pgconn.Connect(ctx, server.URL(database))
	if err != nil {
		return err
	}
	if _, err := conn.Exec(ctx, script).ReadAll(); err != nil {
		return err
	}
	return conn.Close(ctx)
}

// database is a connection to one data set.
type database struct {
	name string
	conn *pgconn.PgConn
}

func connect(t *testing.T) []database {
	var databases []database
	for _, set := range generate.DataSets(*dataSeed) {
		conn, err := pgconn.Connect(t.Context(), server.URL(set.Name)+"&statement_timeout=20s")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close(context.Background()) })
		databases = append(databases, database{set.Name, conn})
	}
	return databases
}

// answer is a result in a form that is equal for equal results.
type answer struct {
	names []string
	types []uint32
	rows  []string
}

// ask runs a script, undoes whatever it created, and returns the result of its query.
func (d database) ask(ctx context.Context, script string, ordered bool) (answer, error) {
	var a answer
	results := d.conn.Exec(ctx, "begin; "+script+"\n; rollback")
	for results.NextResult() {
		if result := results.ResultReader(); result.FieldDescriptions() != nil {
			a = read(result)
		}
	}
	if err := results.Close(); err != nil {
		if failed := d.conn.Exec(ctx, "rollback").Close(); failed != nil {
			log.Panicf("the connection broke (%v) on:\n%s", err, script)
		}
		return a, err
	}
	if !ordered {
		slices.Sort(a.rows)
	}
	return a, nil
}

func read(result *pgconn.ResultReader) answer {
	var a answer
	for _, field := range result.FieldDescriptions() {
		a.names, a.types = append(a.names, field.Name), append(a.types, field.DataTypeOID)
	}
	for result.NextRow() {
		a.add(result.Values())
	}
	return a
}

func (a *answer) add(values [][]byte) {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = cell(value, a.types[i])
	}
	a.rows = append(a.rows, strings.Join(cells, " "))
}

// cell rounds fractions: 1.0 and 1.00 are equal, so either may stand for a group of both.
func cell(value []byte, oid uint32) string {
	if value == nil {
		return "null"
	}
	if oid == pgtype.NumericOID || oid == pgtype.Float4OID || oid == pgtype.Float8OID {
		const places = 1e8
		if number, err := strconv.ParseFloat(string(value), 64); err == nil {
			return fmt.Sprint(math.Round(number*places)/places + 0)
		}
	}
	return strconv.Quote(string(value))
}

func (a *answer) differenceFrom(want answer) *failure {
	switch {
	case !slices.Equal(a.names, want.names):
		return &failure{"other column names", fmt.Sprintf("got %q, want %q", a.names, want.names)}
	case !slices.Equal(a.types, want.types):
		return &failure{"other column types", fmt.Sprintf("got OIDs %v, want %v", a.types, want.types)}
	case !slices.Equal(a.rows, want.rows):
		same := 0
		for same < min(len(a.rows), len(want.rows)) && a.rows[same] == want.rows[same] {
			same++
		}
		next := func(rows []string) string { return strings.Join(rows[same:min(same+3, len(rows))], " | ") }
		return &failure{"other rows", fmt.Sprintf("got %d rows, want %d; after %d equal ones got [%s], want [%s]",
			len(a.rows), len(want.rows), same, next(a.rows), next(want.rows))}
	}
	return nil
}
