package rewrite_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/golden"
	"github.com/planfront/planfront/core/internal/explain"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/estimate"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
	"github.com/planfront/planfront/core/internal/scenario"
	"github.com/planfront/planfront/core/internal/sql/bind"
	"github.com/planfront/planfront/e2e/sql/generate"
)

const inferPredicates = `{
	"sites": [{"name": "eu"}, {"name": "us"}, {"name": "ap"}],
	"tables": [
		{"name": "shop", "rows": 100, "sites": ["eu", "us"]},
		{"name": "clerk", "rows": 5000, "sites": ["ap"], "columns": [{"name": "name", "width": 60}]},
		{"name": "sale", "rows": 1e7, "sites": ["us"], "columns": [{"name": "clerk_id", "distinct": 5000}, {"name": "item_id", "distinct": 900}]},
		{"name": "item", "rows": 1000, "sites": ["eu"]},
		{"name": "stock", "rows": 1e5, "fragments": [
			{"name": "low", "where": "shop_id < 50", "sites": ["eu"]}, {"name": "high", "where": "shop_id >= 50", "sites": ["us"]}]},
		{"name": "delivery", "rows": 1e6, "fragments": [
			{"name": "low", "where": "shop_id < 50", "sites": ["eu"]}, {"name": "high", "where": "shop_id >= 50", "sites": ["us"]}]}
	], "sql": ""}`

func reduced(t *testing.T, sql string) (*algebra.Query, []rewrite.Alternative) {
	t.Helper()
	s, err := api.DecodeScenario([]byte(inferPredicates))
	if err != nil {
		t.Fatal(err)
	}
	s.Schema = generate.Schema
	cat, _, err := scenario.Catalog(s, api.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	q, _, err := bind.Query(sql, cat, api.Limits{})
	if err != nil {
		return nil, nil
	}
	if _, err := rewrite.Apply(t.Context(), q); err != nil {
		t.Fatal(err)
	}
	estimator, err := estimate.New(q, nil)
	if err != nil {
		t.Fatal(err)
	}
	return q, rewrite.Reductions(q, estimator.Rows)
}

// TestReductions reads cases of a query, a blank line, and then its alternatives.
func TestReductions(t *testing.T) {
	golden.Run(t, "testdata/reducers.txt", func(t *testing.T, sql string, got *strings.Builder) {
		q, alternatives := reduced(t, sql)
		if len(alternatives) == 0 {
			alternatives = []rewrite.Alternative{{Root: q.Root, Rules: []string{"no alternative"}}}
		}
		for _, alternative := range alternatives {
			fmt.Fprintln(got, strings.Join(alternative.Rules, ", ")+":")
			tree, _ := explain.Rewrites(q, alternative.Root, nil)
			printTree(got, tree, "  ")
		}
	})
}

func TestEveryAlternativeIsWellFormed(t *testing.T) {
	queries, met := uint64(400), map[string]int{}
	if testing.Short() {
		queries = 100
	}
	for seed := range queries {
		sql := generate.New(seed).SQL
		q, alternatives := reduced(t, sql)
		for _, alternative := range alternatives {
			met[alternative.Rules[0]]++
			if fault := faultIn(q, alternative.Root); fault != "" {
				t.Fatalf("after %v, %s: %s", alternative.Rules, fault, sql)
			}
		}
	}
	if len(met) == 0 {
		t.Error("no query has an alternative")
	}
}
