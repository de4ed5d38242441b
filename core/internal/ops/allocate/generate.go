package allocate

import (
	"cmp"
	"fmt"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/allocate/generate"
)

// fillInGrid replaces the request's Generate by what it stands for.
func fillInGrid(r *api.AllocateRequest, limits api.Limits) error {
	if r.Generate == nil {
		return nil
	}
	if r.Sites != nil || r.Links != nil || r.Tables != nil || r.Schema != "" || r.DefaultLink != (api.DefaultLink{}) {
		return &api.Error{Code: api.InvalidValue, Path: "generate", Message: "generate makes up the sites, links and tables, so the request cannot also have its own"}
	}
	made, err := GenerateGrid(*r.Generate, limits)
	r.Sites, r.Links, r.Tables, r.DefaultLink = made.Sites, made.Links, made.Tables, made.DefaultLink
	r.SQL, r.Client = cmp.Or(r.SQL, made.SQL), cmp.Or(r.Client, made.Client)
	if r.Objectives == nil {
		r.Objectives = made.Objectives
	}
	return err
}

// GenerateGrid returns the scenario of a spec. Limits must have no zero field.
func GenerateGrid(spec api.GridSpec, limits api.Limits) (api.Scenario, error) {
	const mostReplicas = 5
	spec.Joins, spec.Replicas = cmp.Or(spec.Joins, 3), cmp.Or(spec.Replicas, 2)
	fault := func(code api.Code, field, format string, args ...any) (api.Scenario, error) {
		return api.Scenario{}, &api.Error{Code: code, Path: "generate." + field, Message: fmt.Sprintf(format, args...)}
	}
	switch most := min(spec.Nodes, mostReplicas); {
	case spec.Nodes < 2:
		return fault(api.InvalidValue, "nodes", "a grid needs at least 2 nodes, not %d", spec.Nodes)
	case spec.Nodes > limits.GridSites:
		return fault(api.LimitExceeded, "nodes", "the grid would have %d nodes; the limit grid_sites is %d", spec.Nodes, limits.GridSites)
	case spec.Joins < 1 || spec.Joins > generate.MostJoins:
		return fault(api.InvalidValue, "joins", "joins must be between 1 and %d, but is %d", generate.MostJoins, spec.Joins)
	case spec.Replicas < 1 || spec.Replicas > most:
		return fault(api.InvalidValue, "replicas", "replicas must be between 1 and %d, but is %d", most, spec.Replicas)
	}
	return generate.Scenario(spec), nil
}
