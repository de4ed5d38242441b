package ui

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// Network lists the scenario's constraints and links, below its placement.
type Network struct{ *App }

// itemsInNetwork caps each list. Past it, the rest is only in the JSON.
const itemsInNetwork = 12

func (c *Network) constraints() []string {
	var all []string
	stays := func(what string, sites []string) {
		if len(sites) > 0 {
			all = append(all, what+" stays in "+strings.Join(sites, ", "))
		}
	}
	for _, table := range c.scenario.Tables {
		stays(table.Name, table.StayIn)
		for _, column := range table.Columns {
			stays(table.Name+"."+column.Name, column.StayIn)
		}
	}
	for _, link := range c.scenario.Links {
		if link.Forbidden {
			all = append(all, c.linkName(link)+" is forbidden")
		}
	}
	for _, objective := range api.Objectives() {
		if most := c.scenario.Max.Of(objective); most != nil {
			all = append(all, objectiveName(objective)+" at most "+draw.Quantity(objective, *most))
		}
	}
	if c.scenario.Search.ReadOnly {
		all = append(all, "Read-only: one statement at the client")
	}
	return firstOf(all, itemsInNetwork)
}

func (c *Network) linkName(link api.Link) string {
	if slices.ContainsFunc(c.scenario.Links, func(l api.Link) bool { return l.From == link.To && l.To == link.From }) {
		return link.From + " → " + link.To
	}
	return link.From + " ↔ " + link.To
}

type linkRow struct{ name, bandwidth, roundTrip, price string }

func (c *Network) links() []linkRow {
	var rows []linkRow
	for _, link := range c.scenario.Links {
		if len(rows) == itemsInNetwork {
			return append(rows, linkRow{name: "And more…"})
		}
		if !link.Forbidden {
			rows = append(rows, newLinkRow(draw.Printable(c.linkName(link)), link.LinkQuality))
		}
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
