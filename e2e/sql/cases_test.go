package sql

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/e2e/sql/generate"
)

// TestCases runs the queries of testdata/*.sql on the schema in generate/schema.sql.
// A case starts with a line "-- name tags". The tags are:
//
//	flat     no subquery is left to run per row
//	inner    no outer join is left
//	ordered  the order of the rows counts
//	single   no table has copies, between which a foreign key would not hold
//	+RULE    that rewrite rule applies
//	-RULE    it does not
func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/*.sql")
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".sql"), func(t *testing.T) {
			t.Parallel()
			databases := connect(t)
			for _, block := range strings.Split("\n"+readFile(t, file), "\n-- ")[1:] {
				head, query, _ := strings.Cut(block, "\n")
				name, tags, _ := strings.Cut(head, " ")
				t.Run(name, func(t *testing.T) { runCase(t, databases, query, strings.Fields(tags)) })
			}
		})
	}
}

func readFile(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

var outerJoin = regexp.MustCompile(`\b(left|right|full) join\b`)

func runCase(t *testing.T, databases []database, query string, tags []string) {
	v := check(t.Context(), databases, generate.Query{SQL: query, Ordered: slices.Contains(tags, "ordered")}, 1, !slices.Contains(tags, "single"))
	if v.rejected != nil {
		t.Fatalf("PostgreSQL rejects the case: %v", v.rejected)
	}
	if v.failure != nil {
		t.Fatal(v.failure)
	}
	for _, tag := range tags {
		switch tag {
		case "ordered", "single":
		case "flat":
			if anyNode(v.plans, isApply) {
				t.Errorf("a subquery still runs per row:\n%s", v.plans[0].SQL)
			}
		case "inner":
			inTree := anyNode(v.plans, func(n *api.Node) bool { return n.Kind == "left" || n.Kind == "full" })
			if inTree || slices.ContainsFunc(v.plans, func(plan api.Plan) bool { return outerJoin.MatchString(plan.SQL) }) {
				t.Errorf("an outer join is left:\n%s", v.plans[0].SQL)
			}
		default:
			if sign := tag[0]; sign != '+' && sign != '-' {
				t.Errorf("unknown tag %q", tag)
			} else if v.rules[tag[1:]] != (sign == '+') {
				t.Errorf("want %s, but the rules that apply are %v", tag, slices.Sorted(maps.Keys(v.rules)))
			}
		}
	}
}
