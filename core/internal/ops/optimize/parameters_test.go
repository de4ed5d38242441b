package optimize

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
)

// withValues plans a query over orders in two fragments, with values that are given as the literals that they replace.
func withValues(t *testing.T, sql string, literals ...string) (bound, written *api.Result) {
	s := shop(sql, true)
	s.Stages, s.Tables[1].Sites = true, nil
	s.Tables[0].Columns[0].CommonValues = []api.CommonValue{{Value: "zanzibar", Fraction: 0.4}}
	s.Tables[1].Fragments = []api.Fragment{
		{Name: "old", Where: "placed < '2020-01-01'", Sites: []string{"us"}}, {Name: "new", Where: "placed >= '2020-01-01'", Sites: []string{"ap"}},
	}
	literal := s
	for i, text := range literals {
		s.Parameters = append(s.Parameters, new(api.Value(strings.Trim(text, "'"))))
		literal.SQL = strings.ReplaceAll(literal.SQL, fmt.Sprint("$", i+1), text)
	}
	return mustPlan(t, s), mustPlan(t, literal)
}

func TestParametersArePlannedAsLiteralsAndNeverShown(t *testing.T) {
	for sql, literals := range map[string][]string{
		"select name from customer where country = $1":                                                                 {"'zanzibar'"},
		"select name from customer where country like $1":                                                              {"'zanz%'"},
		"select name from customer where country = any ($1)":                                                           {"'{zanzibar,peru}'"},
		"select amount from orders where placed >= $1":                                                                 {"'2023-04-05'"},
		"select amount from orders where placed >= $1 and placed < $1::date + $2::int":                                 {"'2023-04-05'", "4321"},
		"select amount from orders where id between $1 - 100 and $1 + 100":                                             {"987654"},
		"select body from orders o join note n on n.order_id = o.id where o.id in ($1, $2)":                            {"987654", "876543"},
		"select id, amount from orders order by amount limit $1 offset $2":                                             {"4321", "5432"},
		"select o.id from customer c, lateral (select id from orders where customer_id = c.id order by id limit $1) o": {"4321"},
	} {
		bound, written := withValues(t, sql, literals...)
		got, want := bound.Plans[0], written.Plans[0]
		if outline(got.Tree) != outline(want.Tree) || math.Abs(got.Tree.Rows/want.Tree.Rows-1) > 1e-9 || got.Stages == nil {
			t.Errorf("%s\ngives %v rows by %s (%s),\nand with literals %v by %s", sql, got.Tree.Rows, outline(got.Tree), got.Refusal, want.Tree.Rows, outline(want.Tree))
		}
		shown, err := json.Marshal(bound)
		if err != nil {
			t.Fatal(err)
		}
		// Figures may hold a number's digits by chance, so those are looked for among words. The last is the sum of a limit and its offset.
		for _, literal := range append(literals, "9753") {
			if strings.Contains(string(shown), " "+literal) || strings.Contains(string(shown), "("+literal) {
				t.Errorf("%s: the result shows %s", sql, literal)
			}
		}
	}
}

func TestPlansForAnyValuesHaveNoStages(t *testing.T) {
	result, _ := withValues(t, "select amount from orders where placed >= $1")
	if plan := result.Plans[0]; plan.Stages != nil || !strings.Contains(plan.Refusal, "no values") || !strings.Contains(plan.SQL, "union all") {
		t.Errorf("got %d stages, the refusal %q, and:\n%s", len(plan.Stages), plan.Refusal, plan.SQL)
	}
}
