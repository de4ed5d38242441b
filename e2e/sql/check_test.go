package sql

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"runtime/debug"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/e2e/sql/generate"
)

// failure is a way in which Planfront and PostgreSQL disagree. Shrinking keeps its kind.
type failure struct{ kind, detail string }

func (f *failure) String() string { return f.kind + ": " + f.detail }

// verdict is what came of one query.
type verdict struct {
	// rejected is PostgreSQL's error when the query itself fails on any data set.
	rejected error
	failure  *failure
	plans    []api.Plan
	// rules holds the rewrite rules that applied.
	rules map[string]bool
	// statements counts the plans' different SQL texts.
	statements int
	hasRows    bool
}

// check plans a query under the statistics of each seed, and runs every plan on every data set.
func check(ctx context.Context, databases []database, query string, ordered bool, seeds ...uint64) verdict {
	v := verdict{rules: map[string]bool{}}
	want := make([]answer, len(databases))
	for i, d := range databases {
		if want[i], v.rejected = d.ask(ctx, query, ordered); v.rejected != nil {
			return v
		}
		v.hasRows = v.hasRows || len(want[i].rows) > 0
	}
	for _, seed := range seeds {
		var result *api.Result
		if result, v.failure = optimize(ctx, scenario(query, seed)); v.failure != nil {
			return v
		}
		v.plans = slices.Concat(v.plans, result.Plans, result.Baselines)
		for _, rewrite := range result.Rewrites {
			v.rules[rewrite.Rule] = true
		}
	}
	seen := map[string]bool{}
	for _, plan := range v.plans {
		if !seen[plan.SQL] {
			seen[plan.SQL] = true
			v.statements++
			v.failure = compare(ctx, databases, plan.SQL, ordered, want)
		}
		if v.failure == nil {
			v.failure = checkTree(plan)
		}
		if v.failure != nil {
			v.failure.detail += fmt.Sprintf("\nrules: %v\nplan:\n%s", slices.Sorted(maps.Keys(v.rules)), plan.SQL)
			break
		}
	}
	return v
}

func compare(ctx context.Context, databases []database, statement string, ordered bool, want []answer) *failure {
	for i, d := range databases {
		got, err := d.ask(ctx, statement, ordered)
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
			return &failure{"the plan fails with " + refusal.Code, fmt.Sprintf("on %s: %s", d.name, refusal.Message)}
		} else if err != nil {
			return &failure{"the plan fails", err.Error()}
		}
		if f := got.differenceFrom(want[i]); f != nil {
			f.detail = "on " + d.name + ": " + f.detail
			return f
		}
	}
	return nil
}

func checkTree(plan api.Plan) *failure {
	for _, n := range nodes(plan.Tree) {
		if !(n.Rows >= 0) || math.IsInf(n.Rows, 0) || !(n.Bytes >= 0) || math.IsInf(n.Bytes, 0) {
			return &failure{"impossible estimate", fmt.Sprintf("%s has %g rows of %g bytes", n.Op, n.Rows, n.Bytes)}
		}
	}
	return checkNesting(plan)
}

func optimize(ctx context.Context, s api.Scenario) (_ *api.Result, failed *failure) {
	defer func() {
		if cause := recover(); cause != nil {
			failed = &failure{"panic", fmt.Sprintf("%v\n%s", cause, debug.Stack())}
		}
	}()
	result, err := core.Optimize(ctx, s, core.Options{})
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		return nil, &failure{"refused as " + string(refusal.Code), refusal.Error()}
	} else if err != nil {
		return nil, &failure{"refused", err.Error()}
	}
	if len(result.Plans) == 0 {
		return nil, &failure{"no plan", "the front is empty"}
	}
	return result, nil
}

// scenario invents sizes and places that have nothing to do with the data, so that join orders vary.
func scenario(query string, seed uint64) api.Scenario {
	random := rand.New(rand.NewPCG(seed, 2))
	upTo := func(limit float64) *float64 { return new(math.Ceil(math.Pow(limit, random.Float64()))) }
	s := api.Scenario{SQL: query, Schema: generate.Schema, Sites: []api.Site{{Name: "eu"}, {Name: "us"}, {Name: "ap"}}}
	s.Search.Method = []api.Method{api.Auto, api.Auto, api.Auto, api.Greedy}[random.IntN(4)]
	for _, stored := range generate.Tables() {
		table := api.Table{Name: stored.Name, Rows: upTo(1e7)}
		for _, site := range random.Perm(len(s.Sites))[:1+random.IntN(4)/3] {
			table.Sites = append(table.Sites, s.Sites[site].Name)
		}
		for _, name := range stored.Columns {
			if random.IntN(3) > 0 {
				table.Columns = append(table.Columns, api.Column{Name: name, Distinct: upTo(*table.Rows), Width: upTo(200)})
			}
		}
		s.Tables = append(s.Tables, table)
	}
	return s
}

func nodes(tree *api.Node) []*api.Node {
	all := []*api.Node{tree}
	for _, input := range tree.Inputs {
		all = append(all, nodes(input)...)
	}
	return all
}

// anyNode reports whether test holds for a node of any of the plans.
func anyNode(plans []api.Plan, test func(*api.Node) bool) bool {
	return slices.ContainsFunc(plans, func(plan api.Plan) bool { return slices.ContainsFunc(nodes(plan.Tree), test) })
}

func isApply(n *api.Node) bool { return n.Op == "apply" }
