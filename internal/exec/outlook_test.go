package exec

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
)

func TestCounterparts(t *testing.T) {
	earlier := []api.Stage{
		{Name: "s1", Site: "us", SQL: "select random()"}, {Name: "s2", Site: "ap", SQL: "select 's1' from s1", Inputs: []string{"s1"}},
		{Name: "s3", Site: "ap", SQL: "table t"},
	}
	random := api.Stage{Name: "s7", Site: "us", SQL: "select random()"}
	for want, other := range map[string]api.Stage{
		"renamed: map[s7:s1 s8:s2]":   {Site: "ap", SQL: "select 's1' from s7", Inputs: []string{"s7"}},
		"another literal: map[s7:s1]": {Site: "ap", SQL: "select 's7' from s7", Inputs: []string{"s7"}},
		"another site: map[s7:s1]":    {Site: "us", SQL: "select 's1' from s7", Inputs: []string{"s7"}},
		"another value: map[s7:s1]":   {Site: "ap", SQL: "select 's1' from s7", Inputs: []string{"s7"}, Session: []api.SessionValue{{}}},
		"a second draw: map[s7:s1]":   random,
		"not begun: map[s7:s1]":       {Site: "ap", SQL: "table t"},
	} {
		other.Name = "s8"
		if got := counterparts([]api.Stage{random, other}, earlier, func(name string) bool { return name != "s3" }); !strings.HasSuffix(want, fmt.Sprint(got)) {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestOutlook(t *testing.T) {
	stages := []api.Stage{
		{Name: "keys", Site: "us", Rows: 10, Bytes: 99, Seconds: 1, Follows: &api.KnownRows{Rows: 10}},
		{Name: "slow", Site: "ap", Seconds: 30},
		{Name: "matches", Site: "ap", Inputs: []string{"keys"}, Rows: 9, Bytes: 900, Seconds: 3, Variable: 1, Follows: &api.KnownRows{}},
		{Name: "result", Site: "eu", Inputs: []string{"slow", "matches"}, Seconds: 2},
	}
	for want, begun := range map[string]map[string]progress{
		"32 36 1098":    nil,
		"12 15 999":     {"keys": {finished: true, rows: 10}, "slow": {seconds: 20}},
		"15 25 10899":   {"keys": {finished: true, rows: 10}, "slow": {seconds: 20}, "matches": {rows: 108}},
		"104 114 99900": {"keys": {finished: true, rows: 1000}, "slow": {seconds: 20}},
	} {
		if left := outlook(stages, begun, "eu"); fmt.Sprintf("%.0f %.0f %.0f", left.Latency, left.Work, left.Network) != want {
			t.Errorf("after %v: got %+v, want %s", begun, left, want)
		}
	}
}

func TestOnlyWhatTellsOfAJoinSurprises(t *testing.T) {
	for _, c := range []struct {
		predicted, join float64
		rows            int64
		atLeast, want   bool
	}{
		{1000, 1000, 3000, false, false}, {1000, 1000, 5000, false, true}, {1000, 1000, 0, false, true}, {1, 1, 300, false, false},
		{1000, 1000, 0, true, false}, {100, 30000, 35000, true, false}, {100, 1000, 35000, true, true},
	} {
		done := StageDone{api.Stage{Rows: c.predicted, Follows: &api.KnownRows{Rows: c.join}, AtLeast: c.atLeast}, Measured{Rows: c.rows}}
		if done.surprises() != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestDroppedWorkCountsAgainstANewPlan(t *testing.T) {
	r := &reviser{attempt: &attempt{sites: &federation{up: []string{"eu"}}}}
	earlier := []api.Stage{{Name: "s1", Site: "us", SQL: "table a", Seconds: 1}}
	for sql, want := range map[string]float64{"table a": switchSeconds, "table b": 1 + switchSeconds + 5} {
		plan := api.Plan{Stages: []api.Stage{{Name: "s1", Site: "us", SQL: sql, Seconds: 1}}}
		if left := r.left(plan, earlier, map[string]progress{"s1": {finished: true, seconds: 5}}); left.Latency != want {
			t.Errorf("%s: %v s are left, want %v", sql, left.Latency, want)
		}
	}
}
