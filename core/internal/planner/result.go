package planner

import (
	"context"
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/search"
	"github.com/planfront/planfront/core/internal/stage"
)

// baseline asks for the plan that runs all but its scans at one site.
type baseline struct {
	site catalog.SiteID
	name string
}

// result writes a front out. An early one goes without stages and robustness, which take long.
func (p *prepared) result(ctx context.Context, found *search.Result, early bool) (*api.Result, error) {
	result := p.common
	result.Search, result.Baselines = found.Report, []api.Plan{}
	if found.SitesLeftOut > 0 {
		warning := fmt.Sprintf("the search tried only scans at %d sites, those with the least data; raise search.budget to try more", found.SitesLeftOut)
		result.Warnings = append(slices.Clip(result.Warnings), warning)
	}
	trees, statements := newTreeWriter(p.translation), &sqlWriter{p.translation, map[string]string{}}
	written := func(root *search.Path) api.Plan {
		w := api.Plan{Cost: cost.Named(root.Cost(p.problem.Model)), Tree: trees.tree(root), SQL: statements.sql(root), Reducers: p.reducersOf(root)}
		if early {
			return w
		}
		var err error
		if w.Stages, err = p.stagesOf(root); err != nil {
			w.Refusal = err.Error()
		}
		if w.Refusal != "" && !slices.Contains(result.Warnings, noStages+w.Refusal) {
			result.Warnings = append(slices.Clip(result.Warnings), noStages+w.Refusal)
		}
		return w
	}
	roots := slices.Clone(found.Plans)
	for _, root := range found.Plans {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		result.Plans = append(result.Plans, written(root))
	}
	for i, root := range found.Baselines {
		if root != nil {
			baseline := written(root)
			baseline.Name = p.baselines[i].name
			result.Baselines, roots = append(result.Baselines, baseline), append(roots, root)
		}
	}
	if p.scenario.Robustness && !early {
		for i, figure := range p.robustness(ctx, roots, len(result.Plans)) {
			result.Plans[i].Robustness = &figure
		}
	}
	summarize(&result)
	return &result, ctx.Err()
}

const noStages = "no stages for some plans: "

func (t *translation) stagesOf(root *search.Path) ([]api.Stage, error) {
	if !t.staged {
		return nil, nil
	}
	cut := stage.Cut
	if t.readOnly {
		cut = stage.Single
	}
	tree, placements := t.placed(root)
	stages, err := cut(t.query, tree, placements, t.network)
	if err != nil {
		return nil, err
	}
	return stages, nil
}

func (t *translation) reducersOf(root *search.Path) []string {
	reducers := slices.Clone(t.origin(root).of.reducers)
	if fetches(root, map[*search.Path]bool{}) {
		reducers = append(reducers, "semijoin")
	}
	return reducers
}

func fetches(n *search.Path, seenStages map[*search.Path]bool) bool {
	if n.Shared {
		if seenStages[n] {
			return false
		}
		seenStages[n] = true
	}
	return n.Fetch != nil || slices.ContainsFunc(n.Inputs, func(input *search.Path) bool { return fetches(input, seenStages) })
}
