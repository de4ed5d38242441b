package planner

import (
	"context"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/cost"
	"github.com/planfront/planfront/core/internal/plan"
	"github.com/planfront/planfront/core/internal/search"
)

// baselineNames follows the order of the sites that the search is given for them.
var baselineNames = [...]string{"ship everything to the client", "run at the biggest site"}

func (p *prepared) result(ctx context.Context, found *search.Result) (*api.Result, error) {
	result := p.common
	result.Search, result.Baselines = found.Report, []api.Plan{}
	trees, statements := newTreeWriter(p.translation), newSQLWriter(p.translation)
	written := func(root *plan.Node) api.Plan {
		return api.Plan{Cost: cost.Named(root.Cost(p.problem.Model)), Tree: trees.tree(root), SQL: statements.sql(root)}
	}
	for _, root := range found.Plans {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		result.Plans = append(result.Plans, written(root))
	}
	for i, root := range found.Baselines {
		result.Baselines = append(result.Baselines, written(root))
		result.Baselines[i].Name = baselineNames[i]
	}
	summarize(&result)
	return &result, nil
}
