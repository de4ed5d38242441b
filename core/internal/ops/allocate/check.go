package allocate

import (
	"fmt"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/scenario"
)

const (
	mostFailures = 1000
	mostTrials   = 100_000
)

// check reports the first fault of a request whose grid, if it asks for one, has been generated.
func check(r api.AllocateRequest, limits api.Limits) error {
	c, sites := &scenario.Checker{}, scenario.Sites(r.Scenario)
	if len(sites) > limits.GridSites {
		c.Fail(api.LimitExceeded, "sites", fmt.Sprintf("the grid has %d sites; the limit grid_sites is %d", len(sites), limits.GridSites))
		return c.Err()
	}
	limits.Sites = limits.GridSites
	if err := scenario.Check(r.Scenario, limits); err != nil {
		return err
	}
	var names []string
	for i, site := range sites {
		names = append(names, site.Name)
		c.Within(scenario.Element("sites", i), "failures_per_hour", site.FailuresPerHour, 0, scenario.LargestAmount)
	}
	if len(r.Failures) > mostFailures {
		c.Fail(api.LimitExceeded, "failures", fmt.Sprintf("there are %d failures; a run may have %d", len(r.Failures), mostFailures))
	}
	for i, failure := range r.Failures {
		c.OneOf(api.UnknownSite, scenario.Element("failures", i)+".site", "node", failure.Site, names)
		c.Within(scenario.Element("failures", i), "at", &failure.At, 0, scenario.LargestAmount)
	}
	checkOptions(c, r)
	return c.Err()
}

func checkOptions(c *scenario.Checker, r api.AllocateRequest) {
	if r.Allocation != "" {
		methods := []api.AllocationMethod{api.AllocateIRA, api.AllocateAtData, api.AllocateFastest, api.AllocateExhaustive}
		c.OneOf(api.InvalidValue, "allocation", "allocation", string(r.Allocation), scenario.Names(methods))
	}
	period := func(field string, seconds *float64) {
		if seconds != nil && !(scenario.SmallestRate <= *seconds && *seconds <= scenario.LargestAmount) {
			c.Invalid(field, fmt.Sprintf("%s must be between %g and %g, but is %g", field, scenario.SmallestRate, scenario.LargestAmount, *seconds))
		}
	}
	period("heartbeat_seconds", r.HeartbeatSeconds)
	period("checkpoint_seconds", r.CheckpointSeconds)
	switch {
	case r.Plan < 0:
		c.Invalid("plan", fmt.Sprintf("plans are numbered from 1, so there is no plan %d", r.Plan))
	case r.Trials != nil && (*r.Trials < 0 || *r.Trials > mostTrials):
		c.Invalid("trials", fmt.Sprintf("trials must be between 0 and %d, but is %d", mostTrials, *r.Trials))
	case r.Standby && r.Restart:
		c.Invalid("restart", "standby and restart are two ways to recover; choose one")
	case r.Search.ReadOnly:
		c.Fail(api.Unsupported, "search.read_only", "allocate passes rows from node to node, which read_only forbids")
	}
}
