package script_test

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/script"
)

var update = flag.Bool("update", false, "rewrite testdata/plan.sql")

// The file shows what a reader gets, less the plumbing. e2e/live runs such scripts.
func TestScriptAsItReads(t *testing.T) {
	plan := api.Plan{Summary: "The least traffic.", Stages: []api.Stage{
		{Name: "s1", Site: "eu", Summary: "keys of customer", SQL: "select id from customer where vip"},
		{Name: "s2", Site: "us west", Summary: "orders", Inputs: []string{"s1"}, Collates: true,
			SQL: "select total from orders where customer_id in (table s1) order by note limit 10"},
		{Name: "s3", Site: "eu", Summary: "the result", Inputs: []string{"s2"}, SQL: "select sum(total) from s2"},
	}}
	basis := &api.Basis{Relations: []api.Relation{
		{Schema: "public", Name: "customer", Sites: []string{"eu"}}, {Schema: "public", Name: "orders", Sites: []string{"us west"}},
	}}
	got, err := script.PSQL(plan, &api.Result{Client: "eu", Basis: basis})
	got = regexp.MustCompile(`(?s)(-- ==== Plumbing.*?\n).*?(\n-- ====)`).ReplaceAllString(got, "$1$2")
	if err == nil && *update {
		err = os.WriteFile("testdata/plan.sql", []byte(got), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	want, err := os.ReadFile("testdata/plan.sql")
	if diff := cmp.Diff(string(want), got); err != nil || diff != "" {
		t.Errorf("the file (-) differs from the script (+): %v\n%s", err, diff)
	}
}

func TestUnsoundStagesAreRefused(t *testing.T) {
	for mention, plan := range map[string]api.Plan{
		"no stages":      {},
		"another locale": {Refusal: "the site has another locale"},
		"rest on":        {Stages: []api.Stage{{Name: "s1"}}},
		`"s1; drop"`:     {Stages: []api.Stage{{Name: "s1; drop"}}},
		"used twice":     {Stages: []api.Stage{{Name: "s1"}, {Name: "s1"}}},
		"not an earlier": {Stages: []api.Stage{{Name: "s1", Inputs: []string{"s2"}}, {Name: "s2"}}},
	} {
		if _, err := script.PSQL(plan, &api.Result{}); err == nil || !strings.Contains(err.Error(), mention) {
			t.Errorf("got %v, want a mention of %s", err, mention)
		}
	}
}
