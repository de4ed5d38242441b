package scenario

import (
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

const (
	// defaultFailuresPerHour is about one crash in six weeks.
	defaultFailuresPerHour = 0.001
	mostFailures           = 1000
	mostTrials             = 100_000
)

// CheckAllocate is Check for the allocate operation, once any grid has been generated.
func CheckAllocate(r api.AllocateRequest, limits api.Limits) error {
	c, sites := &checker{}, sitesOf(r.Scenario)
	if len(sites) > limits.GridSites {
		c.fail(api.LimitExceeded, "sites", fmt.Sprintf("the grid has %d sites; the limit grid_sites is %d", len(sites), limits.GridSites))
		return c.err
	}
	limits.Sites = limits.GridSites
	if err := Check(r.Scenario, limits); err != nil {
		return err
	}
	for i, site := range sites {
		c.siteNames = append(c.siteNames, site.Name)
		c.within(element("sites", i), "failures_per_hour", site.FailuresPerHour, 0, largestAmount)
	}
	if len(r.Failures) > mostFailures {
		c.fail(api.LimitExceeded, "failures", fmt.Sprintf("there are %d failures; a run may have %d", len(r.Failures), mostFailures))
	}
	for i, failure := range r.Failures {
		c.oneOf(api.UnknownSite, element("failures", i)+".site", "node", failure.Site, c.siteNames)
		c.within(element("failures", i), "at", &failure.At, 0, largestAmount)
	}
	c.allocation(r)
	if c.err != nil {
		return c.err
	}
	return nil
}

func (c *checker) allocation(r api.AllocateRequest) {
	if r.Allocation != "" {
		methods := []api.AllocationMethod{api.AllocateIRA, api.AllocateAtData, api.AllocateFastest, api.AllocateExhaustive}
		c.oneOf(api.InvalidValue, "allocation", "allocation", string(r.Allocation), names(methods))
	}
	period := func(field string, seconds *float64) {
		if seconds != nil && !(smallestRate <= *seconds && *seconds <= largestAmount) {
			c.invalid(field, fmt.Sprintf("%s must be between %g and %g, but is %g", field, smallestRate, largestAmount, *seconds))
		}
	}
	period("heartbeat_seconds", r.HeartbeatSeconds)
	period("checkpoint_seconds", r.CheckpointSeconds)
	switch {
	case r.Plan < 0:
		c.invalid("plan", fmt.Sprintf("plans are numbered from 1, so there is no plan %d", r.Plan))
	case r.Trials != nil && (*r.Trials < 0 || *r.Trials > mostTrials):
		c.invalid("trials", fmt.Sprintf("trials must be between 0 and %d, but is %d", mostTrials, *r.Trials))
	case r.Standby && r.Restart:
		c.invalid("restart", "standby and restart are two ways to recover; choose one")
	case r.Search.ReadOnly:
		c.fail(api.Unsupported, "search.read_only", "allocate passes rows from node to node, which read_only forbids")
	}
}

// Grid returns the network of a checked scenario, without working out any route. The warnings name its guesses.
func Grid(s api.Scenario) (*grid.Grid, []string) {
	b := &builder{catalog: &catalog.Catalog{}, siteIDs: map[string]catalog.SiteID{}}
	g, sites := &grid.Grid{Graph: b.addSites(s)}, sitesOf(s)
	g.Network = b.catalog.Network
	for _, site := range sites {
		g.FailuresPerSecond = append(g.FailuresPerSecond, valueOr(site.FailuresPerHour, defaultFailuresPerHour)/secondsPerHour)
	}
	if slices.ContainsFunc(sites, func(site api.Site) bool { return site.FailuresPerHour == nil }) {
		b.warn(fmt.Sprintf(`sites without "failures_per_hour" are assumed to crash once in %.0f hours`, 1/defaultFailuresPerHour))
	}
	return g, b.warnings
}
