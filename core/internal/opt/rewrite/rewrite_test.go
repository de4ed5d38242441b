package rewrite_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/golden"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/explain"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
	"github.com/planfront/planfront/core/internal/sql/bind"
	"github.com/planfront/planfront/core/internal/sql/schema"
	"github.com/planfront/planfront/core/internal/sql/unparse"
	"github.com/planfront/planfront/e2e/sql/generate"
)

// These tests look at trees. That the rules keep a query's answer is tested on PostgreSQL, in e2e/sql.

var shop = sync.OnceValues(func() (*catalog.Catalog, error) {
	cat, _, err := schema.Load(generate.Schema, api.DefaultLimits())
	return cat, err
})

func tryBind(sql string) (*algebra.Query, error) {
	cat, err := shop()
	if err != nil {
		return nil, err
	}
	q, _, err := bind.Query(sql, cat, api.Limits{})
	return q, err
}

func bound(t *testing.T, sql string) *algebra.Query {
	t.Helper()
	q, err := tryBind(sql)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return q
}

func rewritten(t *testing.T, sql string) (*algebra.Query, []rewrite.Firing) {
	t.Helper()
	q := bound(t, sql)
	firings, err := rewrite.Apply(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return q, firings
}

// TestTrees reads cases of a query, a blank line, and then its firings and final tree.
func TestTrees(t *testing.T) {
	golden.Run(t, "testdata/trees.txt", func(t *testing.T, sql string, got *strings.Builder) {
		q, firings := rewritten(t, sql)
		tree, rewrites := explain.Rewrites(q, q.Root, firings)
		for _, firing := range rewrites {
			if firing.Rule != "prune-columns" {
				fmt.Fprintf(got, "%s: %s\n", firing.Rule, firing.Reason)
			}
		}
		printTree(got, tree, "  ")
	})
}

func printTree(out *strings.Builder, op *api.Operator, indent string) {
	fmt.Fprintln(out, indent+strings.Join(strings.Fields(op.Kind+" "+op.Op+" "+op.Table+" "+op.Alias+" "+op.Detail), " "))
	for _, input := range op.Inputs {
		printTree(out, input, indent+"  ")
	}
}

func TestEveryFiringLeavesAWellFormedTree(t *testing.T) {
	queries, refused := uint64(1000), uint64(0)
	if testing.Short() {
		queries = 50
	}
	for seed := range queries {
		sql := generate.New(seed).SQL
		if _, err := tryBind(sql); err != nil {
			// The generator now and then writes a query that PostgreSQL refuses too.
			if refused++; refused > 1+queries/100 {
				t.Fatalf("%s: %v", sql, err)
			}
			continue
		}
		q, firings := rewritten(t, sql)
		for i, firing := range firings {
			if i > 0 && firing.Before != firings[i-1].After {
				t.Fatalf("%s does not start from the last firing's tree: %s", firing.Rule, sql)
			}
			if fault := faultIn(q, firing.After); fault != "" {
				t.Fatalf("after %s, %s: %s", firing.Rule, fault, sql)
			}
		}
	}
}

func faultIn(q *algebra.Query, root *algebra.Node) string {
	if !root.Free().Empty() || !q.OutputSet().SubsetOf(root.Output()) {
		return "a column is read where it is not available"
	}
	var defined algebra.ColumnSet
	for n := range root.Walk() {
		for _, id := range n.Defines() {
			if defined.Has(id) {
				return q.Columns[id].Name + " is defined twice"
			}
			defined.Add(id)
		}
	}
	return ""
}

func TestDeepCorrelationUnnestsInFewFirings(t *testing.T) {
	const depth = 60
	sql := "true"
	for level := depth; level > 0; level-- {
		sql = fmt.Sprintf("not exists (select from clerk c%d where c%d.boss_id = c%d.id and %s)", level, level, level-1, sql)
	}
	q, firings := rewritten(t, "select id from clerk c0 where "+sql)
	if q.Root.Contains(func(n *algebra.Node) bool { return len(n.Subqueries()) > 0 || n.Lateral() }) {
		t.Error("a subquery is left")
	}
	if len(firings) >= depth || firings[len(firings)-1].After != q.Root {
		t.Errorf("%d firings; want fewer than the levels, ending in the final tree", len(firings))
	}
}

func TestRepeatedInliningStaysSmall(t *testing.T) {
	sql := "select id as a from clerk"
	for range 60 {
		sql = "select a + a as a from (" + sql + ") s where a > 0"
	}
	q, _ := rewritten(t, sql)
	if size := len(unparse.SQL(q, q.Root)); size > 100*len(sql) {
		t.Errorf("a query of %d bytes became %d", len(sql), size)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if firings, err := rewrite.Apply(ctx, bound(t, "select id from clerk")); !errors.Is(err, context.Canceled) || len(firings) > 0 {
		t.Errorf("got %d firings and %v", len(firings), err)
	}
}
