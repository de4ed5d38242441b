package core

import (
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/planner"
)

// Catalog lists the tables and views that a query in the scenario may name, as
// an editor would offer them. It does not read the query, and its errors are those of Optimize.
func Catalog(scenario api.Scenario, limits api.Limits) (*api.Catalog, error) {
	return planner.Describe(scenario, limits.OrDefault())
}
