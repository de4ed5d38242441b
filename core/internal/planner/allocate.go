package planner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/allocate/generate"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
	"github.com/planfront/planfront/core/internal/scenario"
	"github.com/planfront/planfront/core/internal/warp"
)

// Allocate plans a scenario, spreads one plan over its grid and simulates that. Its arguments are like OptimizeWith's.
func Allocate(
	ctx context.Context, store *warp.Store, r api.AllocateRequest, limits api.Limits, progress func(api.Progress),
) (*api.AllocateResult, error) {
	if err := fillInGrid(&r, limits); err != nil {
		return nil, err
	}
	if err := scenario.CheckAllocate(r, limits); err != nil {
		return nil, err
	}
	g, warnings := scenario.Grid(r.Scenario)
	narrow, err := scenario.Narrow(r.Scenario, g, limits)
	if err != nil {
		return nil, err
	}
	p, err := prepareWith(ctx, store, narrow, limits)
	if cause, ok := errors.AsType[*api.Error](err); ok && cause.Code == api.Unreachable {
		cause.Message = "the grid is disconnected: " + cause.Message
	}
	if err != nil {
		return nil, err
	}
	found, err := p.search(ctx, store, limits, progress)
	if err != nil {
		return nil, err
	}
	front, err := p.result(ctx, found, true)
	if err != nil {
		return nil, err
	}
	if r.Plan = cmp.Or(r.Plan, 1); r.Plan > len(found.Plans) {
		return nil, &api.Error{Code: api.InvalidValue, Path: "plan", Message: fmt.Sprintf("there is no plan %d; the last on the front is %d", r.Plan, len(found.Plans))}
	}
	a := &allocation{request: r, limits: limits, store: store, job: newJob(p.translation, found.Plans[r.Plan-1], g, scenario.Likes(r.Scenario))}
	a.result = api.AllocateResult{Simulated: true, Plan: r.Plan, Client: front.Client, Warnings: warnings}
	for _, written := range front.Plans {
		a.result.Front = append(a.result.Front, written.Summary)
	}
	for _, warning := range front.Warnings {
		a.warn(warning)
	}
	if err := a.run(ctx); err != nil {
		return nil, err
	}
	return &a.result, nil
}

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

func (a *allocation) warn(warning string) {
	if !slices.Contains(a.result.Warnings, warning) {
		a.result.Warnings = append(a.result.Warnings, warning)
	}
}

// warnOfIslands names the nodes that the client has no route to.
func (a *allocation) warnOfIslands() {
	reached := make([]bool, len(a.Sites))
	reached[a.Client] = true
	for n := range a.Nearest(a.Client, nil) {
		reached[n] = true
	}
	var cutOff []string
	for n := range grid.Node(len(reached)) {
		if !reached[n] {
			cutOff = append(cutOff, a.quoted(n))
		}
	}
	if cutOff != nil {
		a.warn(fmt.Sprintf("the grid is disconnected: no links lead from the client %s to %s", a.quoted(a.Client), listed(cutOff, 6)))
	}
}
