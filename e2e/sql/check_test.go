package sql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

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
	// plans are those made with the schema.
	plans []api.Plan
	// rules holds the rewrite rules and reducers that applied.
	rules map[string]bool
	// statements counts the plans' different SQL texts.
	statements int
	hasRows    bool
}

// check plans a query under three sets of statistics, sites and fragments, and then without its schema,
// and runs every plan on every data set. Copies lets a table be at several sites.
func check(ctx context.Context, databases []database, q generate.Query, seed uint64, copies bool) verdict {
	query, ordered := q.SQL, q.Ordered
	v := verdict{rules: map[string]bool{}}
	c := comparison{databases: databases, ordered: ordered, passed: map[string]nesting{}}
	for _, d := range databases {
		var want answer
		if want, v.rejected = d.ask(ctx, query, ordered); v.rejected != nil {
			return v
		}
		c.want, v.hasRows = append(c.want, want), v.hasRows || len(want.rows) > 0
	}
	random := rand.New(rand.NewPCG(seed, 2))
	placed := func(fragmented float64) api.Scenario {
		placement := generate.Placement(random, fragmented)
		if !copies {
			dropCopies(placement)
		}
		return generate.Scenario(query, placement, random)
	}
	for _, s := range []api.Scenario{placed(0), placed(0.2), placed(0.8), {SQL: query}} {
		var result *api.Result
		if result, v.failure = optimize(ctx, s); v.failure == nil {
			v.record(s, result)
			v.failure = c.result(ctx, result)
		}
		if v.failure != nil {
			if s.Schema == "" {
				v.failure.kind += ", without the schema"
			}
			break
		}
	}
	v.statements = len(c.passed)
	return v
}

func dropCopies(tables []api.Table) {
	for i, table := range tables {
		tables[i].Sites = table.Sites[:min(len(table.Sites), 1)]
		for j, fragment := range table.Fragments {
			table.Fragments[j].Sites = fragment.Sites[:1]
		}
	}
}

func (v *verdict) record(s api.Scenario, result *api.Result) {
	if s.Schema != "" {
		v.plans = slices.Concat(v.plans, result.Plans, result.Baselines)
		for _, rule := range rulesOf(result) {
			v.rules[rule] = true
		}
		for _, plan := range result.Plans {
			v.recordReducers(plan)
		}
	}
}

func (v *verdict) recordReducers(plan api.Plan) {
	for _, reducer := range plan.Reducers {
		v.rules[reducer] = true
	}
}

func rulesOf(result *api.Result) (rules []string) {
	for _, rewrite := range result.Rewrites {
		rules = append(rules, rewrite.Rule)
	}
	return rules
}

// comparison holds one query's answers, to compare its plans with.
type comparison struct {
	databases []database
	ordered   bool
	want      []answer
	// passed holds the statements that gave those answers. Many plans differ only in their sites.
	passed map[string]nesting
}

func (c comparison) result(ctx context.Context, result *api.Result) *failure {
	asWritten := slices.ContainsFunc(result.Warnings, func(w string) bool { return strings.Contains(w, "the query as written") })
	for _, plan := range slices.Concat(result.Plans, result.Baselines) {
		f := cmp.Or(c.statement(ctx, plan.SQL), checkEstimates(plan))
		if f == nil && !asWritten {
			f = checkNesting(plan.Tree, c.passed[plan.SQL])
		}
		if f != nil {
			f.detail += fmt.Sprintf("\nrules: %v\nplan:\n%s", rulesOf(result), plan.SQL)
			return f
		}
	}
	return nil
}

func (c comparison) statement(ctx context.Context, statement string) (f *failure) {
	if _, seen := c.passed[statement]; seen {
		return nil
	}
	for i, d := range c.databases {
		got, err := d.ask(ctx, statement, c.ordered)
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
			return &failure{"the plan fails with " + refusal.Code, fmt.Sprintf("on %s: %s", d.name, refusal.Message)}
		} else if err != nil {
			return &failure{"the plan fails", err.Error()}
		}
		if f := got.differenceFrom(c.want[i]); f != nil {
			f.detail = "on " + d.name + ": " + f.detail
			return f
		}
	}
	c.passed[statement], f = parseNesting(statement)
	return f
}

func checkEstimates(plan api.Plan) *failure {
	for _, n := range nodes(plan.Tree) {
		if !(n.Rows >= 0) || math.IsInf(n.Rows, 0) || !(n.Bytes >= 0) || math.IsInf(n.Bytes, 0) || n.Estimate == "" {
			return &failure{"impossible estimate", fmt.Sprintf("%s has %g rows of %g bytes, from %q", n.Op, n.Rows, n.Bytes, n.Estimate)}
		}
	}
	return nil
}

var coreFrame = regexp.MustCompile(`core/\S+\.go:\d+`)

func optimize(ctx context.Context, s api.Scenario) (_ *api.Result, failed *failure) {
	defer func() {
		if cause := recover(); cause != nil {
			places := coreFrame.FindAllString(string(debug.Stack()), 6)
			failed = &failure{"panic at " + places[0], fmt.Sprintf("%v\n%s", cause, strings.Join(places, "\n"))}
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
