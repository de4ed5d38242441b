package ui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
)

// Placement shows the size and sites of the query's tables, and lets the user
// change them without writing JSON.
type Placement struct{ *App }

// Past these, the rest is only in the JSON.
const (
	tablesInPlacement = 24
	sitesInPlacement  = 12
	linksInPlacement  = 12
)

type placedTable struct {
	name string
	// rows is empty, and sites holds the client, where the scenario does not say.
	rows  string
	sites []string
}

// answered reports whether the result on view comes from this scenario, if perhaps before an edit.
func (c *Placement) answered() bool { return c.view.answer != nil && !c.view.fresh }

func (c *Placement) allSites() []string {
	var names []string
	for _, site := range c.scenario.Sites {
		names = append(names, site.Name)
	}
	if len(names) == 0 && c.answered() {
		return c.result().Sites
	}
	return names
}

func (c *Placement) sites() []siteKey {
	all := c.allSites()
	keys := make([]siteKey, min(len(all), sitesInPlacement))
	for i := range keys {
		keys[i] = newSiteKey(&api.Result{Sites: all}, all[i])
	}
	return keys
}

func (c *Placement) client() string {
	return cmp.Or(append([]string{c.scenario.Client}, c.allSites()...)...)
}

// tableNames lists the tables that the query reads or, until those are known, the scenario's.
func (c *Placement) tableNames() []string {
	var names []string
	if !c.answered() {
		for _, table := range c.scenario.Tables {
			names = append(names, table.Name)
		}
	} else {
		for _, n := range c.view.nodes {
			if n.Op == "scan" {
				names = append(names, n.Table)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *Placement) tables() []placedTable {
	names := c.tableNames()
	tables := make([]placedTable, min(len(names), tablesInPlacement))
	for i := range tables {
		var entry api.Table
		if at := draft.Entry(c.scenario, names[i]); at >= 0 {
			entry = c.scenario.Tables[at]
		}
		tables[i] = placedTable{name: names[i], sites: entry.Sites}
		if entry.Rows != nil {
			tables[i].rows = draw.Count(*entry.Rows)
		}
		if len(entry.Sites) == 0 {
			tables[i].sites = []string{c.client()}
		}
	}
	return tables
}

func (c *Placement) note() string {
	switch tables := len(c.tableNames()); {
	case tables == 0:
		return "The query’s tables will appear here."
	case tables > tablesInPlacement || len(c.allSites()) > sitesInPlacement || len(c.scenario.Links) > linksInPlacement:
		return "“" + draft.Setup.Title() + "” has the rest."
	}
	return "Click to add or drop a replica. Client: " + draw.Printable(c.client())
}

func (t placedTable) at(site siteKey) bool { return slices.Contains(t.sites, site.id) }

// edit changes Setup, unless it holds an error that rewriting it would lose.
func (c *Placement) edit(change func(*draft.Draft)) {
	if _, ok := c.validScenario(); ok {
		c.change(func(d *draft.Draft) {
			d.ListSites(c.allSites()...)
			change(d)
		})
	}
}

func (c *Placement) toggle(table placedTable, site siteKey) {
	sites := slices.DeleteFunc(slices.Clone(table.sites), func(name string) bool { return name == site.id })
	if !table.at(site) {
		sites = append(sites, site.id)
	}
	if len(sites) == 0 {
		c.Notify("A table needs a site: add another one first")
		return
	}
	c.edit(func(d *draft.Draft) { d.Describe(table.name, func(t *api.Table) { t.Sites = sites }) })
}

func (c *Placement) setRows(table placedTable, text string) {
	var rows *float64
	if strings.TrimSpace(text) != "" {
		count, err := draft.ParseRows(text)
		if err != nil {
			c.Notify(draw.Capitalized(err.Error()))
			c.later(c.host.ResetFields)
			return
		}
		rows = &count
	}
	c.edit(func(d *draft.Draft) { d.Describe(table.name, func(t *api.Table) { t.Rows = rows }) })
	c.later(c.host.ResetFields)
}

func (c *Placement) addSite(text string) {
	if name := strings.TrimSpace(text); name != "" {
		c.edit(func(d *draft.Draft) { d.ListSites(name) })
	}
	c.later(c.host.ResetFields)
}

type linkRow struct{ name, bandwidth, roundTrip, price string }

func (c *Placement) links() []linkRow {
	var rows []linkRow
	links := c.scenario.Links
	for _, link := range links[:min(len(links), linksInPlacement)] {
		arrow := " ↔ "
		if slices.ContainsFunc(links, func(l api.Link) bool { return l.From == link.To && l.To == link.From }) {
			arrow = " → "
		}
		rows = append(rows, newLinkRow(draw.Printable(link.From+arrow+link.To), link.LinkQuality))
	}
	if quality := c.scenario.DefaultLink.LinkQuality; quality != (api.LinkQuality{}) {
		rows = append(rows, newLinkRow("Any other", quality))
	}
	return rows
}

func newLinkRow(name string, quality api.LinkQuality) linkRow {
	row := linkRow{name, "–", "–", "–"}
	if quality.Mbps != nil {
		row.bandwidth = draw.Bandwidth(*quality.Mbps)
	}
	if quality.LatencyMS != nil {
		row.roundTrip = draw.Quantity(api.Latency, *quality.LatencyMS/1000)
	}
	if quality.USDPerGB != nil {
		row.price = draw.Quantity(api.Money, *quality.USDPerGB)
	}
	return row
}
