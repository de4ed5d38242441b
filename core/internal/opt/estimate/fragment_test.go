package estimate

import (
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
)

// fragmented cuts customer and orders alike, by predicates on the customer's id.
func fragmented(t *testing.T, sql string, cut []string, known ...api.KnownRows) (*algebra.Query, *Estimator) {
	s := shop(t, sql)
	s.Sites = []api.Site{{Name: "a"}, {Name: "b"}}
	// The predicates leave no room for NULLs.
	s.Tables[1].Columns[0].NullFraction = nil
	for table, column := range []string{"id", "customer_id"} {
		for i, where := range cut {
			site := s.Sites[i].Name
			s.Tables[table].Fragments = append(s.Tables[table].Fragments, api.Fragment{
				Name: site, Where: strings.ReplaceAll(where, "?", column), Sites: []string{site},
				Rows: new(*s.Tables[table].Rows * []float64{0.3, 0.7}[i]),
			})
		}
	}
	q := bound(t, s)
	if _, err := rewrite.Apply(t.Context(), q); err != nil {
		t.Fatal(err)
	}
	e, err := New(q, known)
	if err != nil {
		t.Fatal(err)
	}
	return q, e
}

func TestFragmentsChangeNoEstimate(t *testing.T) {
	var reductions []string
	for _, cut := range [][]string{{"? < 3000", "? >= 3000"}, {"? % 10 < 3", "? % 10 >= 3"}} {
		for _, sql := range []string{
			"select from orders",
			"select from orders where total < 15",
			"select from orders group by status",
			"select from orders o join customer c on c.id = o.customer_id where c.vip",
			"select count(*) from orders o join customer c on c.id = o.customer_id group by c.id, c.name",
			"select from customer c where not exists (select from orders o where o.customer_id = c.id)",
		} {
			whole, unfragmented := fragmented(t, sql, nil)
			q, e := fragmented(t, sql, cut)
			for _, tree := range append(rewrite.Reductions(q, e.Rows), rewrite.Alternative{Root: q.Root}) {
				reductions = append(reductions, tree.Rules...)
				if got, want := e.Rows(tree.Root), unfragmented.Rows(whole.Root); !near(got, want, 0.02) {
					t.Errorf("%s, cut by %s, with %v: got %g rows, want %g", sql, cut[0], tree.Rules, got, want)
				}
			}
		}
	}
	if !slices.Contains(reductions, "join-fragments") {
		t.Errorf("no fragments were joined in place, only %v", reductions)
	}
}

func TestFragmentStartsFromItsOwnRows(t *testing.T) {
	q, e := fragmented(t, "select from customer where id < 3000 and tier = 1", []string{"? < 3000", "? >= 3000"})
	// The query's own condition on id repeats the fragment's, and removes nothing more.
	if rows := e.Rows(q.Root); !near(rows, 3000/4, 1e-9) {
		t.Errorf("got %g rows, want 750", rows)
	}
}

func TestKnownRowsSpeakOfAllFragments(t *testing.T) {
	q, e := fragmented(t, "select from customer c where tier = 1", []string{"? < 3000", "? >= 3000"}, knownAs("c", 42))
	if rows := e.Rows(q.Root); rows != 42 || len(e.Warnings()) > 0 {
		t.Errorf("got %g rows and warnings %q", rows, e.Warnings())
	}
	for n := range q.Root.Walk() {
		if _, filters := n.Op.(*algebra.Filter); filters && e.Rows(n) == 42 {
			t.Error("one fragment took the rows of the whole table")
		}
	}
}
