package estimate

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
	"github.com/planfront/planfront/e2e/sql/generate"
)

func TestEstimatesStayPossibleUnderAnyStatistics(t *testing.T) {
	queries := uint64(1500)
	if testing.Short() {
		queries = 150
	}
	for seed := range queries {
		sql := generate.New(seed).SQL
		q, err := tryBind(api.Scenario{SQL: sql, Schema: generate.Schema})
		if err != nil {
			// A few generated queries are invalid. e2e/sql checks that no valid one is refused.
			continue
		}
		scramble(rand.New(rand.NewPCG(seed, 4)), q)
		if seed%2 == 0 {
			if _, err := rewrite.Apply(t.Context(), q); err != nil {
				t.Fatal(err)
			}
		}
		e, err := New(q, nil)
		if err != nil {
			t.Fatal(err)
		}
		for n := range q.Root.Walk() {
			if rows := e.Rows(n); !(rows >= 1 && rows <= mostRows(e, n)*(1+1e-9)) || e.Basis(n) == "" {
				t.Fatalf("seed %d: %T has %g rows from %q; at most %g are possible\n%s", seed, n.Op, rows, e.Basis(n), mostRows(e, n), sql)
			}
		}
	}
}

// mostRows returns what an operator can yield from its inputs' estimates.
func mostRows(e *Estimator, n *algebra.Node) float64 {
	switch op := n.Op.(type) {
	case *algebra.Filter, *algebra.Limit, *algebra.Sort, *algebra.DistinctOn, *algebra.Window:
		return e.Rows(n.Inputs[0])
	case *algebra.Aggregate:
		return e.Rows(n.Inputs[0]) * float64(max(1, len(op.Sets)))
	case *algebra.Join:
		left, right := e.Rows(n.Inputs[0]), e.Rows(n.Inputs[1])
		switch op.Kind {
		case algebra.Inner, algebra.Left:
			return min(left*right, maxRows)
		case algebra.Full:
			return min(left*right+left+right, maxRows)
		default:
			return left
		}
	}
	return maxRows
}

// scramble gives the query's tables statistics that are extreme and may contradict each other.
func scramble(random *rand.Rand, q *algebra.Query) {
	size := func() float64 { return []float64{0, 0.5, 1, 2, 1000, 1e6, 1e18, 1e300}[random.IntN(8)] }
	text := func() string {
		return []string{"0", "1", "2", "-1e300", "1e300", "NaN", "infinity", "", "a", "ab", "2024-01-31", "0001-01-01", "t"}[random.IntN(13)]
	}
	for _, c := range q.Columns {
		if c.Stored == nil {
			continue
		}
		c.Table.Rows, c.Stored.Statistics = size(), catalog.Statistics{Distinct: size()}
		stats, left := &c.Stored.Statistics, 1.0
		take := func() float64 {
			part := left * []float64{0, 0.1, 0.5, 1}[random.IntN(4)]
			left -= part
			return part
		}
		if random.IntN(2) == 0 {
			stats.NullFraction, stats.Min, stats.Max = new(take()), new(text()), new(text())
		}
		for range random.IntN(4) {
			stats.Common = append(stats.Common, catalog.CommonValue{Value: text(), Fraction: take()})
		}
		for range random.IntN(6) {
			stats.Histogram = append(stats.Histogram, text())
		}
		slices.Sort(stats.Histogram)
	}
}
