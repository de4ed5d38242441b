package dqpg

import (
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/scenario"
)

// check lets the objectives of optimize
// pass, so that one scenario can serve both, but not a promise that dqpg would break.
func check(s api.Scenario, limits api.Limits) error {
	err := scenario.CheckWith(s, limits, append(api.Objectives(), api.TCC, api.TPC), []api.Method{api.NSGA2, api.GA, api.Exact, api.Auto})
	switch {
	case err != nil:
		return err
	case s.Max != api.Max{}:
		return &api.Error{Code: api.Unsupported, Path: "max", Message: "dqpg cannot keep to max; optimize can"}
	case s.Search.ReadOnly:
		return &api.Error{Code: api.Unsupported, Path: "search.read_only", Message: "dqpg passes rows from site to site, which read_only forbids"}
	}
	return nil
}

// ignored warns of the fields that only optimize heeds.
func ignored(s *api.Scenario) (warnings []string) {
	if slices.ContainsFunc(s.Objectives, func(o api.Objective) bool { return o != api.TCC && o != api.TPC }) {
		warnings = append(warnings, `"objectives" is ignored, because dqpg always minimizes tcc and tpc`)
	}
	if s.Robustness {
		warnings = append(warnings, `"robustness" is ignored, because only optimize computes it`)
	}
	return warnings
}
