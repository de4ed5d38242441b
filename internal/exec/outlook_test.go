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
		{Name: "keys", Site: "us", Rows: 10, Bytes: 99, Seconds: 1},
		{Name: "slow", Site: "ap", Seconds: 30},
		{Name: "matches", Site: "ap", Inputs: []string{"keys"}, Bytes: 900, Seconds: 3, Variable: 1, Follows: &api.KnownRows{}},
		{Name: "result", Site: "eu", Inputs: []string{"slow", "matches"}, Seconds: 2},
	}
	for want, begun := range map[string]map[string]progress{
		"32 36 1098":    nil,
		"12 15 999":     {"keys": {finished: true, rows: 10}, "slow": {seconds: 20}},
		"104 114 99900": {"keys": {finished: true, rows: 1000}, "slow": {seconds: 20}},
	} {
		if left := outlook(stages, begun, "eu"); fmt.Sprintf("%.0f %.0f %.0f", left.Latency, left.Work, left.Network) != want {
			t.Errorf("after %v: got %+v, want %s", begun, left, want)
		}
	}
}
