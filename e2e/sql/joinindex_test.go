package sql

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/e2e/sql/generate"
)

var indexedCount = flag.Int("indexed", 25, "number of generated queries that must return rows through a join index")

// TestJoinIndexCases runs testdata/joinindex/cases.sql. A case is a line "-- name used" or
// "-- name unused", the queries of its indexes and then its own, with semicolons between.
func TestJoinIndexCases(t *testing.T) {
	databases := connect(t)
	for _, block := range strings.Split("\n"+readFile(t, "testdata/joinindex/cases.sql"), "\n-- ")[1:] {
		head, body, _ := strings.Cut(block, "\n")
		name, expected, _ := strings.Cut(head, " ")
		t.Run(name, func(t *testing.T) {
			texts := strings.Split(body, ";")
			var indexes []api.JoinIndex
			for i, text := range texts[:len(texts)-1] {
				indexes = append(indexes, api.JoinIndex{Name: fmt.Sprint("pairs_", i), SQL: text})
			}
			v := checkThrough(t.Context(), databases, generate.Query{SQL: texts[len(texts)-1]}, indexes, 1)
			if v.rejected != nil || v.failure != nil {
				t.Fatal(v.rejected, v.failure)
			}
			for _, index := range indexes {
				if used := anyNode(v.plans, func(n *api.Node) bool { return n.Table == index.Name }); used != (expected == "used") {
					t.Errorf("want %s %s:\n%s", index.Name, expected, v.plans[0].SQL)
				}
			}
		})
	}
}

// TestJoinIndexGenerated declares every index that the adviser weighs for a query.
func TestJoinIndexGenerated(t *testing.T) {
	databases, compared, seed := connect(t), 0, *firstSeed
	for ; compared < *indexedCount; seed++ {
		if seed-*firstSeed > uint64(100**indexedCount) {
			t.Fatalf("only %d queries use a join index", compared)
		}
		query := generate.New(seed)
		indexes := weighed(t, api.Scenario{Schema: generate.Schema}, query.SQL)
		if indexes == nil {
			continue
		}
		v := checkThrough(t.Context(), databases, query, indexes, seed)
		if v.failure != nil {
			t.Fatalf("-seed %d -data %d\nquery: %s\nindexes: %+v\n%v", seed, *dataSeed, query.SQL, indexes, v.failure)
		}
		if v.hasRows && anyNode(v.plans, readsJoinIndex) {
			compared++
		}
	}
	t.Logf("seeds %d to %d", *firstSeed, seed-1)
}

func readsJoinIndex(n *api.Node) bool { return n.Kind == api.JoinIndexKind }

// weighed returns nothing for a query that is refused, as a few generated ones are.
func weighed(t *testing.T, s api.Scenario, query string) (indexes []api.JoinIndex) {
	result, err := core.Workload(t.Context(), api.WorkloadRequest{Scenario: s, Queries: []string{query}}, core.Options{})
	if err != nil {
		if s.SQL = query; refuses(t.Context(), s) {
			return nil
		}
		t.Fatalf("%v\n%s", err, query)
	}
	for _, advice := range result.JoinIndexes {
		indexes = append(indexes, advice.Index)
	}
	return indexes
}

func refuses(ctx context.Context, s api.Scenario) bool {
	_, err := core.Optimize(ctx, s, core.Options{})
	return err != nil
}

// tempting declares indexes with hardly any pairs, so that plans use them wherever they may.
func tempting(s api.Scenario, indexes []api.JoinIndex) api.Scenario {
	s.Objectives, s.JoinIndexes = api.Objectives(), slices.Clone(indexes)
	for i := range s.JoinIndexes {
		s.JoinIndexes[i].Rows, s.JoinIndexes[i].Sites = new(1.0), nil
	}
	return s
}

// checkThrough plans a query with some indexes, over whole tables and over fragments, and runs the plans that read one.
func checkThrough(ctx context.Context, databases []database, q generate.Query, indexes []api.JoinIndex, seed uint64) (v verdict) {
	var wants []answer
	for _, d := range databases {
		var want answer
		if want, v.rejected = d.ask(ctx, q.SQL, q.Ordered); v.rejected != nil {
			return v
		}
		wants, v.hasRows = append(wants, want), v.hasRows || len(want.rows) > 0
	}
	var setup strings.Builder
	for _, index := range indexes {
		fmt.Fprintf(&setup, "create temporary table %s as %s;\n", index.Name, index.SQL)
	}
	random, passed := rand.New(rand.NewPCG(seed, 9)), map[string]bool{}
	placed := func(fragmented float64) api.Scenario {
		return generate.Scenario(q.SQL, generate.Placement(random, fragmented), random)
	}
	for _, s := range []api.Scenario{{SQL: q.SQL, Schema: generate.Schema}, placed(0), placed(0.8)} {
		var result *api.Result
		if result, v.failure = optimize(ctx, tempting(s, indexes)); v.failure != nil {
			return v
		}
		v.plans = append(v.plans, result.Plans...)
	}
	const mostRun = 6
	for _, i := range random.Perm(len(v.plans)) {
		plan := v.plans[i]
		if passed[plan.SQL] || len(passed) == mostRun || !slices.Contains(plan.Reducers, api.JoinIndexKind) {
			continue
		}
		if passed[plan.SQL], v.failure = true, checkEstimates(plan); v.failure != nil {
			return v
		}
		for j, d := range databases {
			if v.failure = d.agrees(ctx, setup.String()+plan.SQL, q.Ordered, wants[j]); v.failure != nil {
				return v
			}
		}
	}
	return v
}

func (d database) agrees(ctx context.Context, script string, ordered bool, want answer) *failure {
	got, err := d.ask(ctx, script, ordered)
	if err != nil {
		return &failure{"the plan fails", err.Error() + "\n" + script}
	}
	f := got.differenceFrom(want)
	if f != nil {
		f.detail += "\non " + d.name + ":\n" + script
	}
	return f
}
