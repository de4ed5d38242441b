package estimate

import (
	"errors"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
)

func knownAs(aliases string, rows float64) api.KnownRows {
	return api.KnownRows{Tables: strings.Fields(aliases), Rows: rows}
}

func TestKnownRowsReplaceEstimates(t *testing.T) {
	const pair = "orders o join customer c on c.id = o.customer_id"
	for _, x := range []struct {
		known api.KnownRows
		example
	}{
		{knownAs("c o", 123), example{pair, 123, "known_rows"}},
		{knownAs("o c", 0), example{pair, 0, "known_rows"}},
		{knownAs("o c", 0.25), example{pair, 0.25, "known_rows"}},
		{knownAs("c", 0), example{"customer c where vip", 0, "known_rows"}},
		{knownAs("c", 900), example{"customer c where vip", 900, "known_rows"}},
		{knownAs("o c", 7), example{"orders o left join customer c on c.id = o.customer_id where c.vip is not true", 7, "known_rows"}},
		// A tenth of the customers have a tenth of the 80,000 orders.
		{knownAs("c", 1000), example{"orders o join (select * from customer c where vip) d on d.id = o.customer_id", 8000, "keys"}},
		// The pair is ten times smaller than estimated, and so is what is built on it.
		{knownAs("o c", 8000), example{pair + " join orders p on p.id = o.id", 8000, "known_rows of a part"}},
	} {
		s := shop(t, "select from "+x.sql)
		s.KnownRows = []api.KnownRows{x.known}
		e := estimator(t, s)
		if rows, basis := e.Rows(e.query.Root), e.Basis(deciding(e)); !near(rows, x.rows, 1e-9) || !strings.Contains(basis, x.basis) || len(e.Warnings()) > 0 {
			t.Errorf("%s with %v: got %g rows from %q and warnings %q, want %g from %q", x.sql, x.known, rows, basis, e.Warnings(), x.rows, x.basis)
		}
	}
}

func TestKnownRowsApplyToJoinsThatWereNotWritten(t *testing.T) {
	s := shop(t, "select from customer c join orders o on c.id = o.customer_id join sale s on s.item = o.id")
	s.KnownRows = []api.KnownRows{knownAs("s o", 0)}
	e := estimator(t, s)
	if block := e.Block(deciding(e)); block.Rows(leafRange(1, 3)) != 0 || block.Basis(leafRange(1, 3)) != "known_rows" {
		t.Errorf("got %g rows from %q", block.Rows(leafRange(1, 3)), block.Basis(leafRange(1, 3)))
	}
}

func TestPredictedIsTheEstimateThatWasReplaced(t *testing.T) {
	s := shop(t, "select from orders o join customer c on c.id = o.customer_id")
	s.KnownRows = []api.KnownRows{knownAs("o c", 5), knownAs("c", 20)}
	e := estimator(t, s)
	join := deciding(e)
	if rows, replaced := e.Block(join).Predicted(leafRange(0, 2)); !near(rows, 80000, 1e-9) || !replaced {
		t.Errorf("the join: got %g, %t", rows, replaced)
	}
	if rows, replaced := e.Predicted(join.Inputs[1]); rows != 10000 || !replaced {
		t.Errorf("customer: got %g, %t", rows, replaced)
	}
	if _, replaced := e.Predicted(join.Inputs[0]); replaced {
		t.Error("orders has no entry")
	}
}

func TestKnownRowsMistakes(t *testing.T) {
	const query = "select from customer cust join orders o on cust.id = o.customer_id"
	for _, x := range []struct {
		known            []api.KnownRows
		path, suggestion string
	}{
		{[]api.KnownRows{knownAs("o cost", 1)}, "known_rows[0].tables[1]", "cust"},
		{[]api.KnownRows{knownAs("orders", 1)}, "known_rows[0].tables[0]", "o"},
		{[]api.KnownRows{knownAs("o cust", 1), knownAs("cust o", 2)}, "known_rows[1].rows", ""},
	} {
		_, err := New(bound(t, shop(t, query)), x.known)
		if got, ok := errors.AsType[*api.Error](err); !ok || got.Path != x.path || got.Suggestion != x.suggestion {
			t.Errorf("%v: got %#v, want an error at %s that suggests %q", x.known, err, x.path, x.suggestion)
		}
	}
}

func TestKnownRowsWarnings(t *testing.T) {
	for _, x := range []struct{ query, aliases, want string }{
		{"select id from customer c union select id from orders o", "c o", "known_rows[0] had no effect"},
		{"select id from customer c union select id from orders c", "c", "reads c more than once"},
	} {
		s := shop(t, x.query)
		s.KnownRows = []api.KnownRows{knownAs(x.aliases, 1)}
		if got := estimator(t, s).Warnings(); len(got) != 1 || !strings.Contains(got[0], x.want) {
			t.Errorf("%s: got %q, want %q", x.query, got, x.want)
		}
	}
}
