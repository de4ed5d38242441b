package bind_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/golden"
	"github.com/planfront/planfront/core/internal/sql/bind"
	"github.com/planfront/planfront/core/internal/sql/schema"
	"github.com/planfront/planfront/core/internal/sql/unparse"
)

// That a bound query means what PostgreSQL takes it to mean is tested in e2e/sql.

const shop = `
	create table customer (id int primary key, name text, region text);
	create table orders (id int primary key, customer_id int, total numeric(8,2));
	create view big as select * from orders where total > 100;`

// outcome returns the error, or else the warnings and the SQL written from the bound tree.
func outcome(t *testing.T, ddl, sql string, limits api.Limits) string {
	t.Helper()
	cat, _, err := schema.Load(ddl, api.DefaultLimits())
	if err != nil {
		t.Fatal(err)
	}
	cat.InferTables = ddl == ""
	q, warnings, err := bind.Query(sql, cat, limits)
	if fault, ok := err.(*api.Error); ok { //nolint:errorlint // hosts count on it not being wrapped
		return fmt.Sprintf("%s: %s\n", fault.Code, fault)
	} else if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for _, warning := range warnings {
		fmt.Fprintln(&text, "warning:", warning)
	}
	return text.String() + unparse.SQL(q, q.Root) + "\n"
}

// TestOutcomes reads cases of a query, a blank line, and its outcome.
func TestOutcomes(t *testing.T) {
	for path, ddl := range map[string]string{"testdata/errors.txt": shop, "testdata/queries.txt": shop, "testdata/undeclared.txt": ""} {
		golden.Run(t, path, func(t *testing.T, sql string, got *strings.Builder) {
			got.WriteString(strings.TrimSpace(outcome(t, ddl, strings.TrimSpace(sql), api.Limits{})) + "\n")
		})
	}
}

func TestLimits(t *testing.T) {
	var doubling strings.Builder
	doubling.WriteString("create view v0 as select id from customer;")
	for i := 1; i < 40; i++ {
		fmt.Fprintf(&doubling, "create view v%d as select a.id from v%d a, v%[2]d b;", i, i-1)
	}
	for name, sql := range map[string]string{
		"views that double": doubling.String() + "select * from v39",
		"repeated stars":    "select " + strings.Repeat("*, ", 2000) + "1 from customer",
		"grouping sets":     "select 1 from customer group by cube (" + strings.Repeat("id, ", 12) + "name)",
	} {
		if got := outcome(t, shop, sql, api.Limits{Tables: 50}); !strings.HasPrefix(got, string(api.LimitExceeded)) {
			t.Errorf("%s: got %.200s", name, got)
		}
	}
}
