package main

import (
	"strings"
	"testing"
	"time"

	"github.com/planfront/planfront/core/api"
)

func TestProgressLine(t *testing.T) {
	var terminal strings.Builder
	var now time.Time
	line := newProgressLine(&terminal, func() time.Time { return now })
	line.update(api.Progress{Method: api.Greedy, Early: &api.Result{Plans: make([]api.Plan, 2)}})
	if line.erase(); terminal.Len() > 0 {
		t.Fatalf("a quick search printed %q", &terminal)
	}
	now = now.Add(progressDelay)
	line.update(api.Progress{Method: api.Approximate, Steps: 10, Budget: 40})
	line.update(api.Progress{Method: api.Approximate, Steps: 11, Budget: 40})
	now = now.Add(progressInterval)
	line.update(api.Progress{Method: api.Exact, Steps: 20, Budget: 40})
	line.erase()
	const first = "approximate search: 25% of the budget spent, 2 plans so far"
	want := "\r" + first + "\rexact search: 50% of the budget spent, 2 plans so far      \r" + strings.Repeat(" ", len(first)) + "\r"
	if terminal.String() != want {
		t.Errorf("got  %q\nwant %q", &terminal, want)
	}
}
