package sql

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/e2e/sql/generate"
)

var workloadCount = flag.Int("workloads", 60, "number of generated workloads")

// TestWorkloadCases runs the workloads of testdata/workload/cases.sql. A case starts with a line
// "-- name tags", and its queries end with semicolons. The tags are:
//
//	shared    every query reads a shared result
//	apart     none does
//	+WORDS    the setup has these words, with _ for a space
//	-WORDS    it does not
//
// The order of the rows counts in a query that ends with "/* ordered */".
func TestWorkloadCases(t *testing.T) {
	t.Parallel()
	databases := connect(t)
	for _, block := range strings.Split("\n"+readFile(t, "testdata/workload/cases.sql"), "\n-- ")[1:] {
		head, body, _ := strings.Cut(block, "\n")
		name, tags, _ := strings.Cut(head, " ")
		t.Run(name, func(t *testing.T) {
			var queries []generate.Query
			for text := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSpace(body), ";"), ";\n") {
				queries = append(queries, generate.Query{SQL: text, Ordered: strings.HasSuffix(text, "/* ordered */")})
			}
			w := askAll(t.Context(), databases, queries)
			if len(w.queries) < len(queries) {
				t.Fatalf("PostgreSQL rejects a query: %v", w.rejected)
			}
			checkWorkloadTags(t, w.check(t, largeTables()), strings.Fields(tags))
			random := rand.New(rand.NewPCG(1, 5))
			for _, s := range []api.Scenario{invented(random, 0), invented(random, 0.5), {}} {
				w.check(t, s)
			}
		})
	}
}

// largeTables has one site, and sizes at which sharing pays.
func largeTables() api.Scenario {
	s := api.Scenario{Schema: generate.Schema}
	for name, rows := range map[string]float64{"shop": 1e3, "clerk": 1e5, "item": 1e5, "sale": 1e7, "stock": 1e6, "delivery": 1e7, "lookalike": 1e7} {
		s.Tables = append(s.Tables, api.Table{Name: name, Rows: &rows})
	}
	return s
}

func checkWorkloadTags(t *testing.T, result *api.WorkloadResult, tags []string) {
	for _, tag := range tags {
		var holds bool
		switch tag[0] {
		case '+', '-':
			holds = strings.Contains(strings.ReplaceAll(result.Setup, "_", " "), strings.ReplaceAll(tag[1:], "_", " ")) == (tag[0] == '+')
		default:
			holds = tag == "apart" && result.Setup == "" ||
				tag == "shared" && !slices.ContainsFunc(result.Queries, func(q api.WorkloadQuery) bool { return len(q.Reads) == 0 })
		}
		if !holds {
			t.Errorf("want %s, but got:\n%s", tag, result.Script())
		}
	}
}

func TestWorkloadGenerated(t *testing.T) {
	t.Parallel()
	databases, seen := connect(t), map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+uint64(*workloadCount); seed++ {
		w := askAll(t.Context(), databases, generate.Workload(seed))
		if len(w.queries) < 2 {
			continue
		}
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			random, kinds := rand.New(rand.NewPCG(seed, 5)), map[string]bool{"compared": true}
			for _, s := range []api.Scenario{largeTables(), invented(random, 0), invented(random, 0.5), {}} {
				result := w.check(t, s)
				kinds["shared"] = kinds["shared"] || len(result.Shared) > 0
				kinds["several tables"] = kinds["several tables"] || len(result.Shared) > 1
				for _, words := range []string{"group by", " or ", "left join", "exists", "_passes", "union", "offset 0"} {
					kinds[words] = kinds[words] || strings.Contains(result.Setup, words) || words == "offset 0" && strings.Contains(result.Script(), words)
				}
			}
			for kind, found := range kinds {
				if seen[kind] += 0; found {
					seen[kind]++
				}
			}
		})
	}
	t.Logf("workloads by kind: %v", seen)
	const enoughForEveryKind = 60
	if *workloadCount >= enoughForEveryKind && (2*seen["shared"] < *workloadCount || slices.Contains(slices.Collect(maps.Values(seen)), 0)) {
		t.Error("too little is shared for the comparison to mean much")
	}
}

// invented has three sites, and random sizes.
func invented(random *rand.Rand, fragmented float64) api.Scenario {
	s := generate.Scenario("", generate.Placement(random, fragmented), random)
	s.Search, s.Objectives = api.Search{Population: 10, Generations: 5}, []api.Objective{api.Objectives()[random.IntN(len(api.Objectives()))]}
	return s
}

// askedWorkload is the queries that PostgreSQL accepts, with their answers on each data set.
type askedWorkload struct {
	databases []database
	queries   []generate.Query
	want      [][]answer
	rejected  error
	// passed holds the scripts that gave those answers.
	passed map[string]bool
}

func askAll(ctx context.Context, databases []database, queries []generate.Query) *askedWorkload {
	w := &askedWorkload{databases: databases, passed: map[string]bool{}}
	for _, q := range queries {
		var answers []answer
		for _, d := range databases {
			if want, err := d.ask(ctx, q.SQL, q.Ordered); err != nil {
				w.rejected = err
			} else {
				answers = append(answers, want)
			}
		}
		if len(answers) == len(databases) {
			w.queries, w.want = append(w.queries, q), append(w.want, answers)
		}
	}
	return w
}

// check plans the workload with frequent queries, so that most of what can be shared is, and runs the result on every data set.
func (w *askedWorkload) check(t *testing.T, s api.Scenario) *api.WorkloadResult {
	request := api.WorkloadRequest{Scenario: s}
	request.Search.Budget = 10_000_000
	for _, q := range w.queries {
		request.Queries, request.Frequencies = append(request.Queries, q.SQL), append(request.Frequencies, 20)
	}
	result, err := core.Workload(t.Context(), request, core.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, strings.Join(request.Queries, ";\n"))
	}
	if cost := result.Cost; !(cost.Shared <= cost.Separate) || math.IsInf(cost.Separate, 0) {
		t.Errorf("the workload costs %g together, and %g apart", cost.Shared, cost.Separate)
	}
	if script := result.Script(); result.Setup != "" && !w.passed[script] {
		for i, d := range w.databases {
			if f := w.run(t.Context(), d, i, result); f != nil {
				t.Fatalf("on %s: %v\nqueries:\n%s\nresult:\n%s", d.name, f, strings.Join(request.Queries, ";\n"), script)
			}
		}
		w.passed[script] = true
	}
	return result
}

func (w *askedWorkload) run(ctx context.Context, d database, set int, result *api.WorkloadResult) *failure {
	if err := d.conn.Exec(ctx, result.Setup).Close(); err != nil {
		return &failure{"the setup fails", err.Error()}
	}
	var first *failure
	for i, q := range slices.Backward(result.Queries) {
		got, err := d.ask(ctx, q.SQL, w.queries[i].Ordered)
		if err != nil {
			first = &failure{fmt.Sprintf("query %d fails", i+1), err.Error()}
		} else if f := got.differenceFrom(w.want[i][set]); f != nil {
			first = &failure{fmt.Sprintf("query %d has %s", i+1, f.kind), f.detail}
		}
	}
	if err := d.conn.Exec(ctx, result.Teardown).Close(); err != nil {
		return &failure{"the teardown fails", err.Error()}
	}
	return first
}
