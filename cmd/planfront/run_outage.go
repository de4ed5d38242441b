package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/postgres"
)

// outage is a scenario without the sites that are down. They stay in it, cut
// off, so that a table which only they hold matters only to a query that reads it.
type outage struct {
	scenario api.Scenario
	// constrained is set when the user's scenario limits where data may go.
	constrained bool
	down        []*postgres.DownError
	// lost names the tables that the query reads and that no live site holds in full.
	lost []string
}

func newOutage(scenario api.Scenario) *outage {
	confined := func(t api.Table) bool {
		return len(t.StayIn) > 0 || slices.ContainsFunc(t.Columns, func(c api.Column) bool { return len(c.StayIn) > 0 })
	}
	forbidden := func(l api.Link) bool { return l.Forbidden }
	return &outage{scenario: scenario, constrained: slices.ContainsFunc(scenario.Tables, confined) || slices.ContainsFunc(scenario.Links, forbidden)}
}

// add takes out the sites that a plan found down, and returns the live ones.
func (o *outage) add(down []*postgres.DownError, plan api.Plan, sites []postgres.Site) ([]postgres.Site, error) {
	again := slices.ContainsFunc(down, func(d *postgres.DownError) bool { return o.isDown(d.Site) })
	o.down = append(o.down, down...)
	for _, d := range down {
		o.cutOff(d.Site)
	}
	o.scenario.Tables = slices.Clone(o.scenario.Tables)
	for i := range o.scenario.Tables {
		table := &o.scenario.Tables[i]
		if !o.keepLiveReplicas(table) && o.readsAtDownSite(plan.Tree, table.Name) && !slices.Contains(o.lost, table.Name) {
			o.lost = append(o.lost, table.Name)
		}
	}
	sites = slices.DeleteFunc(slices.Clone(sites), func(s postgres.Site) bool { return o.isDown(s.Name) })
	switch {
	case again || len(sites) == 0:
		return nil, o.failure("no site is left to run the query")
	case o.isDown(o.scenario.Client) && o.constrained:
		return nil, o.failure("the scenario's constraints say what may reach that client, so no other site can stand in for it")
	}
	o.scenario.Client = sites[0].Name
	return sites, nil
}

func (o *outage) isDown(site string) bool {
	return slices.ContainsFunc(o.down, func(d *postgres.DownError) bool { return d.Site == site })
}

// cutOff forbids every link of a site.
func (o *outage) cutOff(site string) {
	links := slices.DeleteFunc(slices.Clone(o.scenario.Links), func(l api.Link) bool { return l.From == site || l.To == site })
	for _, other := range o.scenario.Sites {
		if other.Name != site {
			links = append(links, api.Link{From: site, To: other.Name, Forbidden: true})
		}
	}
	o.scenario.Links = links
}

// keepLiveReplicas reports whether all of the table's rows are still at live sites.
func (o *outage) keepLiveReplicas(table *api.Table) (whole bool) {
	whole = true
	keep := func(sites *[]string) {
		if live := slices.DeleteFunc(slices.Clone(*sites), o.isDown); len(live) == 0 && len(*sites) > 0 {
			whole = false
			return
		}
		// A table must stay at the site that it is named after.
		*sites = slices.DeleteFunc(slices.Clone(*sites), func(site string) bool {
			return o.isDown(site) && !strings.HasPrefix(unquoted(table.Name), unquoted(site)+".")
		})
	}
	keep(&table.Sites)
	table.Fragments = slices.Clone(table.Fragments)
	for i := range table.Fragments {
		keep(&table.Fragments[i].Sites)
	}
	return whole
}

func (o *outage) readsAtDownSite(node *api.Node, table string) bool {
	return o.isDown(node.Site) && sameTable(node.Table, table) ||
		slices.ContainsFunc(node.Inputs, func(input *api.Node) bool { return o.readsAtDownSite(input, table) })
}

// sameTable compares a plan's name for a table with a scenario's. Either may lack the schema.
func sameTable(a, b string) bool {
	a, b = "."+unquoted(a), "."+unquoted(b)
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}

func unquoted(name string) string { return strings.ToLower(strings.ReplaceAll(name, `"`, "")) }

// explain puts a failure to plan without the down sites in their terms.
func (o *outage) explain(err error) error {
	if _, refused := errors.AsType[*api.Error](err); !refused || len(o.down) == 0 {
		return err
	}
	return o.failure("no plan does without it: " + err.Error())
}

// failure names the tables out of reach or, if there are none, gives the other reason.
func (o *outage) failure(reason string) error {
	var lines []string
	for _, table := range o.lost {
		lines = append(lines, fmt.Sprintf("table %q has no replica at a live site", table))
	}
	for _, d := range o.down {
		lines = append(lines, d.Error())
	}
	if len(o.lost) == 0 {
		lines = append(lines, reason)
	}
	return errors.New(strings.Join(lines, "\n"))
}
