package live

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/scenario"
	"github.com/planfront/planfront/core/internal/sql/bind"
	"github.com/planfront/planfront/core/pgimport"
)

// WithDefaults returns a scenario with the same plans, of whose links and prices the planner need not warn. Guesses tells of those that matter.
func WithDefaults(s api.Scenario) api.Scenario { return scenario.WithDefaults(s) }

// Warnings returns what is amiss with the tables that a result reads, and those of its own warnings that a user can act on.
func (t *Today) Warnings(result *api.Result) (warnings []string) {
	if t.warned && result.Basis != nil {
		options := t.importOptions()
		options.Read = append([]api.Relation{}, result.Basis.Relations...)
		_, warnings, _ = pgimport.Scenario(t.outputs, options) // It has succeeded before.
	}
	plans := slices.Concat(result.Plans, result.Baselines)
	for _, warning := range result.Warnings {
		// A plan's refusal is told only if that plan was wanted, and the sites have declared every function that a user could.
		refusal := slices.ContainsFunc(plans, func(p api.Plan) bool { return p.Refusal != "" && strings.HasSuffix(warning, p.Refusal) })
		if !refusal && !strings.HasSuffix(warning, bind.UnknownFunction) {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// Guesses names the defaults on which the choice of a plan may have turned, by the objectives that decided it.
func (t *Today) Guesses(stages []api.Stage, decisive []api.Objective) (warnings []string) {
	// Less takes under a second at the assumed bandwidth.
	const notableBytes = 10e6
	s := t.Scenario
	decides := func(o api.Objective) bool { return slices.Contains(decisive, o) || s.Max.Of(o) != nil }
	if decides(api.Latency) && bytesOverGuessedLinks(s, stages) >= notableBytes {
		warnings = append(warnings, scenario.GuessedBandwidth())
	}
	if decides(api.Money) {
		warnings = append(warnings, scenario.GuessedPrices(s)...)
	}
	return warnings
}

func bytesOverGuessedLinks(s api.Scenario, stages []api.Stage) (bytes float64) {
	send := func(stage api.Stage, from, to string) {
		measured := func(l api.Link) bool {
			return l.Mbps != nil && (l.From == from && l.To == to || l.From == to && l.To == from)
		}
		if from != to && s.DefaultLink.Mbps == nil && !slices.ContainsFunc(s.Links, measured) {
			bytes += stage.Bytes
		}
	}
	for _, stage := range stages {
		for _, reader := range stages {
			switch {
			case !slices.Contains(reader.Inputs, stage.Name):
			case s.Via == api.ViaClient:
				send(stage, stage.Site, s.Client)
				send(stage, s.Client, reader.Site)
			default:
				send(stage, stage.Site, reader.Site)
			}
		}
	}
	last := stages[len(stages)-1]
	send(last, last.Site, s.Client)
	return bytes
}
