package bind_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/sql/bind"
	"github.com/planfront/planfront/core/internal/sql/schema"
	"github.com/planfront/planfront/core/internal/sql/unparse"
)

// FuzzQuery checks that a query is refused with a cause, or else bound to a tree whose SQL binds again.
func FuzzQuery(f *testing.F) {
	cases, err := os.ReadFile("testdata/queries.txt")
	if err != nil {
		f.Fatal(err)
	}
	for paragraph := range strings.SplitSeq(string(cases), "\n\n") {
		f.Add(paragraph)
	}
	limits := api.Limits{SQLBytes: 1 << 16}.OrDefault()
	cat, _, err := schema.Load(shop, limits)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		q, _, err := bind.Query(sql, cat, limits)
		if fault, ok := errors.AsType[*api.Error](err); ok && fault.Code != api.Internal && fault.Message != "" {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		written := unparse.SQL(q, q.Root)
		if _, _, err := bind.Query(written, cat, api.DefaultLimits()); err != nil {
			t.Errorf("%v, in the SQL written from its tree:\n%s", err, written)
		}
	})
}
