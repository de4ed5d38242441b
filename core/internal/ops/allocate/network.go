package allocate

import (
	"cmp"
	"fmt"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/base/textutil"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
	"github.com/planfront/planfront/core/internal/scenario"
)

const (
	// defaultFailuresPerHour is about one crash in six weeks.
	defaultFailuresPerHour = 0.001
	secondsPerHour         = 3600
)

// newGrid returns the nodes and links of a checked scenario. The warnings name its guesses.
func newGrid(s api.Scenario) (*grid.Grid, []string) {
	network, graph, warnings := scenario.Links(s)
	g, guessed := &grid.Grid{Network: network, Graph: graph}, false
	for _, site := range scenario.Sites(s) {
		perHour := cmp.Or(site.FailuresPerHour, new(defaultFailuresPerHour))
		g.FailuresPerSecond, guessed = append(g.FailuresPerSecond, *perHour/secondsPerHour), guessed || site.FailuresPerHour == nil
	}
	if guessed {
		warnings = append(warnings, fmt.Sprintf(`sites without "failures_per_hour" are assumed to crash once in %.0f hours`, 1/defaultFailuresPerHour))
	}
	return g, warnings
}

// warnOfIslands names the nodes that the client has no route to.
func (a *allocation) warnOfIslands() {
	reached := bitset.Of(a.Client)
	for n := range a.Nearest(a.Client, nil) {
		reached.Add(n)
	}
	var cutOff []string
	for n := range grid.Node(len(a.Sites)) {
		if !reached.Has(n) {
			cutOff = append(cutOff, a.quoted(n))
		}
	}
	if cutOff != nil {
		a.warn(fmt.Sprintf("the grid is disconnected: no links lead from the client %s to %s", a.quoted(a.Client), textutil.List(cutOff, 6)))
	}
}
