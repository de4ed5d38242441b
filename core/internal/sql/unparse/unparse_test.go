package unparse_test

import (
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/golden"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
	"github.com/planfront/planfront/core/internal/sql/bind"
	"github.com/planfront/planfront/core/internal/sql/schema"
	"github.com/planfront/planfront/core/internal/sql/unparse"
)

// These tests look at text. That it means what the query did is tested on PostgreSQL, in e2e/sql.

const tables = `
	create table t (id int primary key, a int, b int, c int, p bool, q bool, s text, d date, v int[], j json);
	create table u (id int primary key, a int);
	create table sub (a int);
	create table "Odd name" ("select" int, "a""b" int, "Up" int);
	create schema other;
	create table other.t (a int);`

func bound(t *testing.T, sql string) *algebra.Query {
	t.Helper()
	cat, _, err := schema.Load(tables, api.DefaultLimits())
	if err != nil {
		t.Fatal(err)
	}
	q, _, err := bind.Query(sql, cat, api.Limits{})
	if err != nil {
		t.Fatalf("%v, in\n%s", err, sql)
	}
	return q
}

// written returns the SQL of a query's bound tree.
func written(t *testing.T, sql string) string {
	t.Helper()
	q := bound(t, sql)
	if q.Verbatim != "" {
		t.Fatalf("no SQL is written from the tree of\n%s", sql)
	}
	return unparse.SQL(q, q.Root)
}

func checkBindsToItself(t *testing.T, sql string) {
	t.Helper()
	// A whole row is written inside COALESCE, which binds as a call of its own.
	if again := written(t, sql); again != sql && !strings.Contains(sql, ".*)") {
		t.Errorf("bound again,\n%s\nbecomes\n%s", sql, again)
	}
}

// TestExpressions reads cases of one expression over t to a line, a blank line, and how each is written.
func TestExpressions(t *testing.T) {
	golden.Run(t, "testdata/expressions.txt", func(t *testing.T, lines string, got *strings.Builder) {
		for line := range strings.Lines(lines) {
			sql := written(t, "select "+line+" as x from t")
			checkBindsToItself(t, sql)
			item, _, _ := strings.Cut(strings.TrimPrefix(sql, "select "), " as x\n")
			got.WriteString(item + "\n")
		}
	})
}

// TestStatements reads cases of a query, a blank line, and how it is written.
func TestStatements(t *testing.T) {
	golden.Run(t, "testdata/statements.txt", func(t *testing.T, query string, got *strings.Builder) {
		sql := written(t, query)
		checkBindsToItself(t, sql)
		got.WriteString(sql + "\n")
	})
}

// TestRewritten is TestStatements for the operators that only rewriting makes.
func TestRewritten(t *testing.T) {
	golden.Run(t, "testdata/rewritten.txt", func(t *testing.T, query string, got *strings.Builder) {
		q := bound(t, query)
		if _, err := rewrite.Apply(t.Context(), q); err != nil {
			t.Fatal(err)
		}
		sql := unparse.SQL(q, q.Root)
		checkBindsToItself(t, sql)
		got.WriteString(sql + "\n")
	})
}
